import pytest

from editor.accounts.authentication import actor_for_token
from editor.rest.problems import Refusal
from editor.versions.publishing import snapshot_draft
from editor.workflows.models import Version
from tests.support.documents import child, create, document, edit, publish, put, refusal, using

AGENT = {"id": "think", "type": "agent-request", "input": "Hello"}
PINS = {"think": {"steps": [{"output": {"reply": "Hi"}}], "unlessModel": True}}


def stored(name, number=1):
    return Version.objects.get(workflow__name=name, number=number)


def test_versions_are_numbered_from_one_and_never_change(api):
    first = publish(api, document("one", title="First"))
    edit(api, "one", put("/title", "Second"))

    second = api.post("/workflows/one/versions").json()

    assert (first["number"], second["number"], second["version"]) == (1, 2, 2)
    assert api.get("/workflows/one/versions").json()["items"] == [second, first]
    assert api.get("/workflows").json()["items"][0]["latestVersion"] == 2
    assert stored("one").document["title"] == "First"
    with pytest.raises(TypeError, match="never changes"):
        stored("one").save()


def test_publishing_after_only_moving_nodes_gives_the_same_version(api):
    first = publish(api, document("one"))
    edit(api, "one", put("/layout", {"done": [10, 20]}))

    again = api.post("/workflows/one/versions")

    assert (again.status_code, again.json()) == (200, first)


def test_a_draft_with_errors_is_neither_published_nor_run(api):
    create(api, {**document("one"), "start": "nowhere"})

    response = api.post("/workflows/one/versions")

    assert refusal(response) == (422, "invalid-workflow")
    assert "unknown-node" in [problem["code"] for problem in response.json()["problems"]]
    with pytest.raises(Refusal, match="nowhere"):
        snapshot_draft(actor_for_token(api.token), "one")
    assert not Version.objects.exists()


def test_children_are_pinned_at_any_depth(api):
    publish(api, document("leaf", title="Old"))
    publish(api, using("middle", "workflow/leaf"))
    publish(api, document("top", child("middle")))
    edit(api, "leaf", put("/title", "New"))
    assert api.post("/workflows/top/versions").json()["number"] == 1

    api.post("/workflows/leaf/versions")

    assert api.post("/workflows/top/versions").json()["number"] == 2
    assert stored("top").children.keys() == {"middle", "leaf"}
    assert [stored("top", number).children["leaf"]["title"] for number in (1, 2)] == ["Old", "New"]


def test_a_workflow_may_offer_itself_as_a_tool(api):
    publish(api, using("again", "workflow/again"))
    assert stored("again").children == {"again": stored("again").document}


@pytest.mark.parametrize(
    ("called", "fix"), [("helper", 'Publish "helper" first.'), ("helpr", 'Did you mean "helper"?')]
)
def test_a_missing_child_is_pointed_at(api, called, fix):
    create(api, document("helper"))
    create(api, document("top", child(called)))

    (problem,) = api.post("/workflows/top/versions").json()["problems"]

    assert (problem["code"], problem["node"], problem["fix"]) == ("unknown-workflow", f"call-{called}", fix)


def test_a_child_in_another_workspace_is_missing(api, outsider):
    publish(outsider, document("helper"))

    draft = create(api, document("top", child("helper")))

    assert [problem["code"] for problem in draft["problems"]] == ["unknown-workflow"]
    assert api.post("/workflows/top/versions").status_code == 422


def test_an_optional_workflow_tool_may_be_absent(api):
    publish(api, document("top", permissions={"tools": [{"tool": "workflow/absent", "required": False}]}))
    assert stored("top").children == {}


def test_the_checker_knows_a_childs_outcomes(api):
    publish(api, document("helper", outcomes=["yes", "no"]))
    parent = document("top", child("helper"))
    parent["connections"][0]["route"] = "maybe"

    assert "unknown-route" in [problem["code"] for problem in create(api, parent)["problems"]]


def test_a_test_run_uses_the_draft_of_an_unpublished_child_unless_it_is_broken(api):
    create(api, document("helper"))
    create(api, document("top", child("helper")))
    actor = actor_for_token(api.token)

    snapshot, _ = snapshot_draft(actor, "top")
    assert (snapshot.number, snapshot.children) == (None, {"helper": document("helper")})
    assert snapshot_draft(actor, "top")[0] == snapshot
    assert api.get("/workflows/top/versions").json()["items"] == []

    edit(api, "helper", put("/start", "nowhere"))
    with pytest.raises(Refusal, match='"helper", which this one calls, has an error'):
        snapshot_draft(actor, "top")


def test_pins_stand_in_until_there_is_a_model_and_are_never_published(api, monkeypatch):
    publish(api, document("one", AGENT, pins=PINS))
    assert "pins" not in stored("one").document
    assert api.get("/workflows/one/draft").json()["pinned"] == ["think"]
    assert snapshot_draft(actor_for_token(api.token), "one")[1] == PINS

    monkeypatch.setenv("OPENAI_API_KEY", "sk-example")

    assert api.get("/workflows/one/draft").json()["pinned"] == []
    assert edit(api, "one", put("/pins/think/unlessModel", False)).json()["pinned"] == ["think"]
