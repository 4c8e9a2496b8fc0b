import pytest

from editor.connections.catalogue import store_tools
from editor.connections.services import apply_config
from providers.config.entries import Config
from providers.tools.source import ListedTool

ORDER = {"type": "object", "required": ["order"], "properties": {"order": {"type": "string"}}}
TOOLS = [
    *(ListedTool(f"shop/filler{number}", "Does little.") for number in range(40)),
    ListedTool("shop/refund_order", "Pays an order back.", ORDER),
    ListedTool("shop/checkStock", "Looks in the store.", ORDER, outcomes=("in_stock", "sold_out")),
    ListedTool("shop/refund_everything", "Pays all orders back."),
    ListedTool("shop/数える", "", {"type": "no such type"}),
]


@pytest.fixture
def shop(workspace):
    toolset = {
        "provider": {"type": "python", "module": "no_such_tools", "reload": False},
        "policies": {"checkStock": "allow", "refund_everything": "deny"},
    }
    apply_config(workspace.pk, Config.model_validate({"toolsets": {"shop": toolset}}))
    store_tools(workspace.pk, "shop", TOOLS)
