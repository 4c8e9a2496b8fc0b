import pytest

from tests.support.documents import refusal

pytestmark = pytest.mark.usefixtures("shop")


@pytest.mark.parametrize(
    ("tool", "name", "outcomes"),
    [
        ("shop/refund_order", "refund-order", ["ok", "declined"]),
        ("shop/checkStock", "check-stock", ["in_stock", "sold_out"]),
        ("shop/数える", "tool", ["ok", "declined"]),
        ("std/memory_get", "memory-get", ["ok"]),
    ],
)
def test_a_tool_becomes_a_draft_with_no_problems_and_an_end_for_each_outcome(api, tool, name, outcomes):
    draft = api.post("/tool-drafts", {"tool": tool}).json()

    assert (draft["name"], draft["document"]["outcomes"], draft["problems"]) == (name, outcomes, [])
    assert draft["document"]["permissions"] == {"tools": [{"tool": tool}]}


def test_it_takes_the_tools_arguments_under_a_free_name(api):
    first, second = (api.post("/tool-drafts", {"tool": "shop/refund_order"}).json() for _ in range(2))

    assert first["document"]["inputSchema"] == api.get("/tools/shop/refund_order").json()["inputSchema"]
    assert second["name"] == "refund-order-2"


def test_it_needs_an_editor_and_a_tool_that_may_be_called(api, api_as, outsider):
    assert refusal(api_as("viewer").post("/tool-drafts", {"tool": "shop/refund_order"})) == (403, "forbidden")
    assert refusal(outsider.post("/tool-drafts", {"tool": "shop/refund_order"})) == (404, "not-found")
    assert refusal(api.post("/tool-drafts", {"tool": "shop/refund_everything"})) == (409, "denied")
    assert api.get("/workflows").json()["items"] == []
