from tests.support.catalogue import REFUNDING, offer
from tests.support.documents import child, document, edit, publish, put, refusal, using

GREET = {"id": "greet", "type": "set", "input": {"text": {"expr": "'Hello'"}, "loud": False}}


def republish(api, name, *operations, **body):
    edit(api, name, *operations)
    return api.post(f"/workflows/{name}/versions", body).json()


def test_a_version_keeps_its_message_and_author(api):
    publish(api, document("one", GREET))

    republish(api, "one", put("/title", "Greeting"), message=" Give it a title\n")

    latest, first = api.get("/workflows/one/versions").json()["items"]
    assert (latest["number"], latest["message"], latest["author"], first["message"]) == (
        2,
        "Give it a title",
        "operator",
        "",
    )


def test_a_version_pins_the_schemas_of_its_tools_so_a_changed_tool_makes_a_new_one(api, workspace):
    offer(workspace, "shop", refund=REFUNDING)
    first = publish(api, using("refund", "shop/refund"))

    offer(workspace, "shop", refund=REFUNDING | {"required": ["order"]})
    second = api.post("/workflows/refund/versions").json()

    assert (second["number"], second["hash"] != first["hash"]) == (2, True)
    assert api.get("/workflows/refund/versions/1").json()["tools"]["shop/refund"]["input"] == REFUNDING
    [change] = api.get("/workflows/refund/diff?before=1&after=2").json()["fields"]
    assert change["path"] == ["tools", "shop/refund", "input", "required"]


def test_restoring_replaces_the_draft_but_keeps_its_pins(api):
    publish(api, document("one", GREET))
    pins = {"greet": {"steps": [{"output": 1}]}}
    edit(api, "one", put("/title", "Changed"), put("/pins", pins | {"gone": pins["greet"]}))

    assert refusal(api.post("/workflows/one/versions/1/restore", {"revision": 1})) == (409, "stale-revision")
    assert api.post("/workflows/one/versions/1/restore").json() == {"name": "one", "revision": 3}
    assert api.get("/workflows/one/draft").json()["document"] == document("one", GREET, pins=pins)


def test_only_an_editor_restores_and_only_in_their_workspace(api, api_as, outsider):
    publish(api, document("one"))

    assert refusal(api_as("approver").post("/workflows/one/versions/1/restore")) == (403, "forbidden")
    for path in ("versions/1", "diff?before=1"):
        assert refusal(outsider.get(f"/workflows/one/{path}")) == (404, "not-found")


def test_a_diff_names_nodes_connections_and_fields(api):
    publish(api, document("one", GREET, {"id": "old", "type": "set"}))
    changed = GREET | {"input": {"text": {"template": "Hi"}, "loud": 0}, "label": "Greet"}
    republish(api, "one", put("", document("one", changed, {"id": "new", "type": "set"}, title="One")))

    found = api.get("/workflows/one/diff?before=1&after=2").json()

    assert [(node["id"], node["change"]) for node in found["nodes"]] == [
        ("greet", "changed"),
        ("new", "added"),
        ("old", "removed"),
    ]
    assert found["nodes"][0]["fields"] == [
        {"path": ["input", "text"], "change": "changed", "before": {"expr": "'Hello'"}, "after": {"template": "Hi"}},
        {"path": ["input", "loud"], "change": "changed", "before": False, "after": 0},
        {"path": ["label"], "change": "added", "before": None, "after": "Greet"},
    ]
    assert {"from": "greet", "route": "next", "to": "new", "change": "added"} in found["connections"]
    assert len(found["connections"]) == 4
    assert [field["path"] for field in found["fields"]] == [["title"]]
    assert "\n+title: One\n" in found["text"]


def test_a_change_inside_a_body_is_that_nodes_own(api):
    each = {"id": "each", "type": "map", "items": [], "body": {"start": "greet", "nodes": [GREET]}}
    publish(api, document("one", each))
    edit(api, "one", put("/nodes/0/body/nodes/0/label", "Greet"))

    assert [node["id"] for node in api.get("/workflows/one/diff?before=1").json()["nodes"]] == ["greet"]


def test_layout_and_a_spelt_out_route_are_no_difference_on_the_canvas(api):
    publish(api, document("one", GREET))
    edit(api, "one", put("/layout", {"greet": [1, 2]}), put("/connections/0/route", "next"))

    found = api.get("/workflows/one/diff?before=1&after=draft").json()

    assert (found["nodes"], found["connections"], found["fields"]) == ([], [], [])


def test_a_diff_tells_that_a_child_changed(api):
    publish(api, document("inner"))
    publish(api, document("outer", child("inner")))
    republish(api, "inner", put("/title", "Inner"))
    api.post("/workflows/outer/versions")

    assert [field["path"] for field in api.get("/workflows/outer/diff?before=1&after=2").json()["fields"]] == [
        ["children", "inner"]
    ]


def test_a_draft_of_any_shape_can_be_compared(api):
    publish(api, document("one", GREET))
    edit(api, "one", put("/nodes", [1, {"id": ["x"], "body": 3}]), put("/connections", {"from": 1}))

    assert api.get("/workflows/one/diff?before=draft&after=1").status_code == 200
