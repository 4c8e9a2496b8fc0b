from contextlib import ExitStack

import pytest

from providers.models import pacing
from tests.providers.helpers import outside
from tests.providers.models.asking import in_turn, sections
from tests.support.model_server import ModelServer


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def scripted(connect):
    with ExitStack() as servers:

        def start(*replies, **options):
            server = servers.enter_context(ModelServer(replies))
            return server, outside(connect(**sections(server.url, **options))).models

        yield start


@pytest.fixture
def wire(connect, serve):
    """Like `scripted`, but with each response written out."""

    def start(*pages, **options):
        server = serve(pages[0] if callable(pages[0]) else in_turn(*pages))
        return server, outside(connect(**sections(f"{server.url}/v1", **options))).models

    return start
