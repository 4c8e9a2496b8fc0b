import pytest

from editor.connections.catalogue import store_tools
from editor.connections.services import apply_config
from editor.workflows.services import add_workflow
from providers.config.entries import Config
from providers.tools.source import ListedTool
from tests.support.documents import document

TOOLSET = {"provider": {"type": "python", "module": "no_such_tools", "reload": False}}


@pytest.fixture
def offer(workspace):
    """Stores the tools of the toolset `shop`, given as descriptions by name."""
    apply_config(workspace.pk, Config.model_validate({"toolsets": {"shop": TOOLSET}}))
    return lambda tools: store_tools(workspace.pk, "shop", [ListedTool(f"shop/{n}", d) for n, d in tools.items()])


@pytest.fixture
def library(workspace, offer):
    steps = [{"id": "look", "type": "text", "label": "Look", "content": "Read the stack trace."}]
    for each in [
        document("refund", title="Refund", description="Pays a customer back.", categories=["Payments"]),
        document("returns", title="Handle returned parcels", description="Checks the parcel, then offers a refund."),
        document("late-refunds", title="Chase late refunds every week"),
        document("digest", title="Weekly summary", description="Sends the news by email. 每周摘要"),
        {"name": "defects", "kind": "playbook", "title": "Reproduce and fix a reported defect", "steps": steps},
    ]:
        add_workflow(workspace.pk, each)
    offer({"refund_order": "Pays an order back.", "listInvoices": "The bills of one customer."})


@pytest.fixture
def found(api):
    return lambda q, rest="": [hit["name"] for hit in api.get(f"/search?q={q}&{rest}").json()["items"]]
