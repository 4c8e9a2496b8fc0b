"""A deployment that a toolset blocks comes back by itself."""

import asyncio
from datetime import timedelta

import pytest
from django.utils import timezone

from editor.connections.listing import refresh_tool_lists
from editor.connections.mending import relist_blocking_toolsets
from editor.connections.models import ToolList
from editor.runs.worker.workspaces import WorkspaceConnections
from providers.tools.std import InProcessMemory
from tests.support.documents import publish, using
from tests.support.web_server import Page, WebServer

pytestmark = pytest.mark.django_db(transaction=True)


class Shop:
    """An API whose one operation can be made to need another argument."""

    needs = None

    def __call__(self, request):
        parameters = [{"name": self.needs, "in": "query", "required": True}] if self.needs else []
        operation = {"operationId": "refund", "parameters": parameters}
        return Page({"openapi": "3.1.0", "paths": {"/refund": {"post": operation}}})


@pytest.fixture
def shop(configure, api):
    with WebServer(shop := Shop()) as site:
        configure(toolsets={"shop": {"provider": {"type": "openapi", "spec": f"{site.url}/openapi.json"}}})
        assert api.post("/toolsets/shop/test").json()["tools"] == 1
        publish(api, using("refund", "shop/refund"))
        api.put("/deployments/live", {"workflow": "refund", "version": 1, "approvedGrants": ["tool:shop/refund"]})
        shop.requests = site.requests
        yield shop


def a_while_passes():
    ToolList.objects.update(asked_at=timezone.now() - timedelta(seconds=30))


def test_only_a_blocking_toolset_is_asked_again_and_only_by_one_scheduler(shop, api, workspace):
    def asked_by_two_schedulers():
        a_while_passes()
        before = len(shop.requests)
        relist_blocking_toolsets()
        relist_blocking_toolsets()
        return len(shop.requests) - before, api.get("/deployments/live").json()["blocked"]

    assert asked_by_two_schedulers() == (0, False)
    shop.needs = "reason"
    refresh_tool_lists(workspace.pk, ["shop"])
    assert asked_by_two_schedulers() == (1, True)
    shop.needs = None
    assert asked_by_two_schedulers() == (1, False)


def test_a_worker_that_met_the_drift_follows_the_mended_list(shop, workspace):
    shop.needs = "reason"
    worker = WorkspaceConnections(on_change=lambda: None)

    async def required(revision):
        connections = await worker.at_revision(workspace.pk, revision)
        tool = await connections.outside(InProcessMemory()).tools.describe("shop/refund")
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        return tool.input_schema.get("required", [])

    with asyncio.Runner() as loop:
        assert loop.run(required(1)) == ["reason"]
        shop.needs = None
        refresh_tool_lists(workspace.pk, ["shop"])
        assert loop.run(required(2)) == []
        loop.run(worker.aclose())
