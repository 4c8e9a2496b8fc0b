import json

import pytest

from tests.providers.helpers import outside
from tests.support.web_server import Page


class Shop:
    """A document on disk, and a loopback server that stands for its API."""

    def __init__(self, connect, serve, folder):
        self._connect = connect
        self.file = folder / "shop.json"
        self.answer = lambda request: Page({"ok": True})
        self.site = serve(lambda request: self.answer(request))

    def write(self, paths, **fields):
        document = {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths} | fields
        self.file.write_text(json.dumps(document))
        return self

    def offer(self, method="get", path="/things", *, components=None, **operation):
        return self.write({path: {method: {"operationId": "act", **operation}}}, components=components or {})

    def connect(self, allowed=(), **fields):
        provider = {"type": "openapi", "spec": str(self.file), "baseUrl": f"{self.site.url}/v1"} | fields
        return self._connect(allowed, toolsets={"shop": {"provider": provider}})

    def tools(self, allowed=(), **fields):
        return outside(self.connect(allowed, **fields)).tools

    @property
    def last(self):
        return self.site.requests[-1]


@pytest.fixture
def shop(connect, serve, tmp_path):
    return Shop(connect, serve, tmp_path)
