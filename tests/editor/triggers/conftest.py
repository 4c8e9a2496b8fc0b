import pytest

from tests.support.documents import publish
from tests.support.triggers import workflow


@pytest.fixture
def shop(api):
    """The path of the triggers of a deployment."""
    publish(api, workflow(name="shop", inputSchema={"properties": {"count": {"type": "integer"}}}))
    assert api.put("/deployments/shop", {"workflow": "shop"}).status_code == 200
    return "/deployments/shop/triggers"
