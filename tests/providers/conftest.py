from contextlib import ExitStack

import pytest

from providers.config.entries import Config
from providers.connections import Connections
from tests.support.web_server import WebServer


@pytest.fixture
async def connect():
    """Makes `Connections` from sections written as in the files."""
    made = []

    def make(allowed=("127.0.0.1/32",), **sections):
        made.append(Connections(Config.model_validate(sections), allowed))
        return made[-1]

    yield make
    for connections in made:
        await connections.aclose()


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda answer: servers.enter_context(WebServer(answer))
