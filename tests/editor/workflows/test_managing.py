"""Searching, renaming, duplicating and archiving."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.workflows.services import add_workflow
from tests.support.documents import child, create, document, edit, publish, put, refusal, using


def found(api, query=""):
    return [item["name"] for item in api.get(f"/workflows?{query}").json()["items"]]


@pytest.fixture
def library(api):
    create(api, document("cafe", title="Café Straße", description="Orders 100% by mail", categories=["CRM", "Mail"]))
    create(api, document("leads", title="Score\0leads", categories=["crm", " CRM ", ""]))
    create(api, document("digest", title="Mail digest", categories=["CRM tools"]))


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("q=MAIL&sort=name", ["cafe", "digest"]),
        ("q=strasse+CAF%C3%89", ["cafe"]),
        ("q=%25", ["cafe"]),
        ("q=score%00leads", ["leads"]),
        ("q=mail+nothing", []),
        ("category=Crm", ["cafe", "leads"]),
        ("category=mail", ["cafe"]),
        ("category=crm&q=score", ["leads"]),
        ("name=leads&name=digest", ["digest", "leads"]),
        ("sort=updated", ["digest", "leads", "cafe"]),
    ],
)
def test_a_search_ignores_case_and_accents_and_takes_categories_whole(api, library, query, names):
    assert found(api, query) == names


def test_the_published_workflows_can_be_listed_alone(api, library):
    publish(api, document("post", title="Send mail"))

    assert found(api, "published=true") == found(api, "published=true&q=mail") == ["post"]


def test_categories_are_counted_and_follow_edits(api, library, outsider):
    edit(api, "digest", put("/categories", ["Mail", "Daily"]))

    counted = [(item["name"], item["count"]) for item in api.get("/categories").json()["items"]]

    assert counted == [("CRM", 2), ("Mail", 2), ("Daily", 1)]
    assert outsider.get("/categories").json()["items"] == []


def test_a_thousand_workflows_are_searched_and_paged_in_as_many_queries_as_one(api, workspace):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert found(api, "q=flow&category=all&sort=updated")
            api.get("/categories")
        return len(made)

    add_workflow(workspace.pk, document("flow", categories=["All"]))
    with_one = queries()
    for number in range(1000):
        add_workflow(workspace.pk, document(f"flow-{number}", categories=["All", f"Team {number % 10}"]))
    first = api.get("/workflows?category=team+3&sort=updated").json()

    assert queries() == with_one
    names = [item["name"] for item in first["items"]] + found(
        api, f"category=team+3&sort=updated&cursor={first['next']}"
    )
    assert names == [f"flow-{number}" for number in range(993, 0, -10)]


def test_a_renamed_workflow_keeps_its_versions_and_deployments(api):
    publish(api, document("old"))
    before = api.get("/workflows/old/draft").json()
    assert api.put("/deployments/live", {"workflow": "old", "version": 1}).status_code in (200, 201)

    after = api.patch("/workflows/old", {"name": "new", "title": "New"}).json()

    assert (after["id"], after["revision"]) == (before["id"], 2)
    assert after["document"] == before["document"] | {"name": "new", "title": "New"}
    assert api.get("/workflows/old/draft").status_code == 404
    assert [version["number"] for version in api.get("/workflows/new/versions").json()["items"]] == [1]
    assert api.get("/deployments").json()["items"][0]["workflow"] == "new"
    assert publish(api, document("parent", child("new")))["number"] == 1


@pytest.mark.parametrize("change", [{"name": "other"}, {"archived": True}])
def test_a_workflow_that_others_call_keeps_its_name_and_its_place(api, change):
    publish(api, document("called"))
    create(api, using("as-tool", "workflow/called"))
    create(api, document("mentions", title="called"))
    publish(api, document("once-did", child("called")))
    edit(api, "once-did", put("", document("once-did")))

    response = api.patch("/workflows/called", change | {"title": "Changed"})
    assert (*refusal(response), response.json()["callers"]) == (409, "called", ["as-tool", "once-did"])
    assert api.get("/workflows/called/draft").json()["revision"] == 1

    api.delete("/workflows/as-tool")
    api.post("/workflows/once-did/versions")
    assert api.patch("/workflows/called", change).status_code == 200


@pytest.mark.parametrize(("name", "status"), [("two", 409), ("a/b", 422), ("", 422)])
def test_a_name_that_is_taken_or_unusable_is_refused(api, name, status):
    create(api, document("one"))
    create(api, document("two"))

    assert api.patch("/workflows/one", {"name": name, "archived": True}).status_code == status
    assert found(api) == ["one", "two"]


def test_a_save_cannot_land_in_another_workflow_that_took_the_name(api):
    first = create(api, document("one"))
    api.patch("/workflows/one", {"name": "two"})
    create(api, document("one"))

    stray = api.patch("/workflows/one/draft", {"id": first["id"], "revision": 1, "patch": [put("/title", "Stray")]})

    assert refusal(stray) == (404, "not-found")


def test_a_draft_tells_which_saves_arrived(api):
    create(api, document("one"))
    for save_id in ("arrived", "stale"):
        api.patch("/workflows/one/draft", {"revision": 1, "patch": [put("/title", "A")], "saveId": save_id})

    assert api.get("/workflows/one/draft").json()["saveIds"] == ["arrived"]


def test_an_archived_workflow_leaves_the_list_keeps_its_name_and_comes_back(api, library):
    assert api.patch("/workflows/digest", {"archived": True}).json()["archived"]

    assert (found(api), found(api, "archived=true")) == (["cafe", "leads"], ["digest"])
    assert api.get("/categories?archived=true").json()["items"] == [{"name": "CRM tools", "count": 1}]
    assert refusal(api.post("/workflows", {"source": "name: digest"})) == (409, "name-taken")

    api.patch("/workflows/digest", {"archived": False})
    assert found(api) == ["cafe", "digest", "leads"]


def test_a_deployed_workflow_cannot_be_archived(api):
    publish(api, document("one"))
    api.put("/deployments/live", {"workflow": "one", "version": 1})
    assert refusal(api.patch("/workflows/one", {"archived": True})) == (409, "deployed")


@pytest.mark.parametrize("name", ["one", "n" * 100])
def test_copies_get_free_names_and_no_versions(api, name):
    publish(api, document(name, title="One"))

    copy = api.post(f"/workflows/{name}/copy").json()
    imported = api.post("/workflows", {"source": f"name: {name}", "renameIfTaken": True}).json()

    assert copy["document"] == document(f"{name[:94]}-2", title="One (copy)")
    assert api.get(f"/workflows/{copy['name']}/versions").json()["items"] == []
    assert imported["document"] == {"name": f"{name[:94]}-3"}


def test_only_editors_of_the_workspace_rename_or_copy(api, api_as, outsider):
    create(api, document("one"))
    for caller, status in ((api_as("viewer"), 403), (outsider, 404)):
        assert caller.patch("/workflows/one", {"name": "two"}).status_code == status
        assert caller.post("/workflows/one/copy").status_code == status
