import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.workflows.services import add_workflow
from tests.support.documents import document, edit, put

pytestmark = pytest.mark.usefixtures("library")


def test_a_name_comes_before_a_title_and_a_title_before_a_description(api):
    reply = api.get("/search?q=refund").json()

    assert [(hit["kind"], hit["name"]) for hit in reply["items"]] == [
        ("workflow", "refund"),
        ("tool", "shop/refund_order"),
        ("workflow", "late-refunds"),
        ("workflow", "returns"),
    ]
    assert (reply["total"], reply["meaning"], reply["items"][0]["categories"]) == (4, "off", ["Payments"])


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("REPRODÚCE", ["defects"]),
        ("summaries", ["digest"]),
        ("reporting defects", ["defects"]),
        ("parc", ["returns"]),
        ("invoices", ["shop/listInvoices"]),
        ("shop/refund_order", ["shop/refund_order"]),
        ("stack trace", ["defects"]),
        ("payments", ["refund"]),
        ("摘要", ["digest"]),
        ("how do I chase a refund", ["late-refunds"]),
        ("chase late parcels", ["late-refunds"]),
        ("refund zebra", []),
        ("%00", []),
        ("'*(", []),
        ("", []),
    ],
)
def test_what_a_query_finds(found, query, names):
    assert found(query) == names


def test_kinds_and_a_limit_narrow_it(api, found):
    assert found("refund", "kind=tool") == ["shop/refund_order"]
    assert found("re", "kind=playbook") == ["defects"]
    limited = api.get("/search?q=refund&kind=workflow&kind=tool&limit=1").json()
    assert (len(limited["items"]), limited["total"]) == (1, 4)
    assert api.get("/search?q=refund&kind=run").status_code == 422
    assert api.get(f"/search?q={'a' * 201}").status_code == 422


def test_it_follows_every_change_at_once(api, found, offer):
    assert found("zebra") == []

    edit(api, "digest", put("/title", "Zebra count"))
    offer({"feed": "Feeds the zebra."})
    assert found("zebra") == ["digest", "shop/feed"]

    api.patch("/workflows/digest", {"name": "count"})
    assert found("zebra") == ["count", "shop/feed"]

    api.patch("/workflows/count", {"archived": True})
    api.delete("/workflows/refund")
    assert found("zebra") == ["shop/feed"]
    assert found("refund") == ["late-refunds", "returns"]


def test_another_workspace_finds_none_of_it(found, outsider):
    assert found("refund")
    assert outsider.get("/search?q=refund").json()["items"] == []


def test_the_list_of_tools_is_searched_the_same_way_and_paged_in_rank_order(api, offer):
    offer({f"a{n:02}": "Counts a zebra." for n in range(60)} | {"zebra": ""})

    first = api.get("/tools?q=zebras").json()
    rest = api.get(f"/tools?q=zebras&cursor={first['next']}").json()

    names = [tool["name"] for tool in first["items"] + rest["items"]]
    assert names == ["shop/zebra", *(f"shop/a{n:02}" for n in range(60))]


def test_many_workflows_and_tools_take_as_many_queries_as_a_few(workspace, found, offer):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert found("refund")
        return len(made)

    found("refund")
    few = queries()
    for number in range(600):
        add_workflow(workspace.pk, document(f"refund-{number}"))
    offer({f"refund{number}": "" for number in range(2000)})

    assert queries() <= few + 2
    assert queries() == few
    assert found("refund 599")[0] == "refund-599"


def test_the_list_of_workflows_is_ranked_unless_an_order_is_asked_for(api):
    def listed(query):
        return [item["name"] for item in api.get(f"/workflows?{query}").json()["items"]]

    assert listed("q=refunds") == ["late-refunds", "refund", "returns"]
    assert listed("q=refund") == ["refund", "late-refunds", "returns"]
    assert listed("q=refund&sort=updated") == ["late-refunds", "returns", "refund"]
    assert listed("q=refund&category=payments") == ["refund"]
    api.patch("/workflows/returns", {"archived": True})
    assert listed("q=refund&archived=true") == ["returns"]
