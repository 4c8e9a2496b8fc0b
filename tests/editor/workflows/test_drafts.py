import json

import pytest

from runtime.language.yaml_text import parse_yaml
from runtime.nodes import NODE_TYPES
from tests.support.documents import create, document, edit, put, refusal

SOURCE = "name: greet\ntitle: Greet\nstart: nowhere\nnodes:\n  - {id: done, type: end}\n"


def test_a_source_with_problems_saves_and_its_problems_have_lines(api):
    draft = api.post("/workflows", {"source": SOURCE}).json()

    assert (draft["name"], draft["revision"]) == ("greet", 1)
    assert ("unknown-node", 3) in [(problem["code"], problem["line"]) for problem in draft["problems"]]


def test_a_source_saved_on_windows_reads_the_same(api):
    draft = api.post("/workflows", {"source": "\ufeff" + SOURCE.replace("\n", "\r\n")}).json()
    assert draft["document"] == parse_yaml(SOURCE).data


@pytest.mark.parametrize("source", ["name: [", "", "- a list", "title: No name", "name: a/b", "name: 7"])
def test_a_source_that_cannot_be_read_or_named_is_refused_with_problems(api, source):
    response = api.post("/workflows", {"source": source})

    assert refusal(response) == (422, "invalid-workflow")
    assert response.json()["problems"][0]["fix"]


def test_a_name_is_taken_until_its_workflow_is_deleted(api):
    create(api, document("one"))
    assert refusal(api.post("/workflows", {"source": "name: one"})) == (409, "name-taken")

    assert api.delete("/workflows/one").status_code == 204

    assert api.get("/workflows").json()["items"] == []
    assert api.get("/workflows/one/draft").status_code == 404
    assert create(api, document("one"))["revision"] == 1


def test_a_save_from_a_forgotten_tab_is_refused(api):
    create(api, document("one"))
    edit(api, "one", put("/title", "Newer"))

    stale = api.patch("/workflows/one/draft", {"revision": 1, "patch": [put("/title", "Older")]})

    assert (*refusal(stale), stale.json()["revision"]) == (409, "stale-revision", 2)
    assert api.get("/workflows").json()["items"][0]["title"] == "Newer"


def test_any_json_comes_back_identical_and_in_order(api):
    value = {"z": [1.0, 1, True, None, 2**70, 1e-300, -0.0], "a": "nul \0 line \u2028 face 😀", "": {}, "no": "12:30"}
    create(api, document("one"))

    edit(api, "one", put("/nodes/0/input", value), put("/title", "\0"))

    stored = api.get("/workflows/one/draft").json()["document"]
    assert json.dumps(stored["nodes"][0]["input"]) == json.dumps(value)
    assert parse_yaml(api.get("/workflows/one/source").content).data == stored


@pytest.mark.parametrize("field", ["nodes", "permissions", "pins", "title", "categories", "outcomes", "layout"])
@pytest.mark.parametrize("junk", [7, [7, None, {"id": [], "type": {}, "body": 7}], {"tools": [7], "done": 7}])
def test_a_draft_of_any_shape_saves_and_lists(api, field, junk):
    create(api, document("one"))

    assert edit(api, "one", put(f"/{field}", junk)).json()["document"][field] == junk
    assert api.get("/workflows").json()["items"][0]["name"] == "one"


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "remove", "path": "/absent"},
        {"op": "test", "path": "/name", "value": "other"},
        {"op": "add", "path": "no-slash", "value": 1},
        {"op": "add", "path": 7, "value": 1},
        {"op": "add", "path": "/name/0", "value": 1},
        {"op": "copy", "path": "/a"},
        {"op": "copy", "from": 7, "path": "/a"},
        {"op": "copy", "from": "/nodes/-", "path": "/a"},
        {"op": "move", "from": "/nodes", "path": "/nodes/0"},
        {"op": "shuffle", "path": "/a"},
        {"op": []},
    ],
)
def test_a_patch_that_fails_names_the_operation_and_changes_nothing(api, operation):
    before = create(api, document("one"))

    response = edit(api, "one", put("/title", "Changed"), operation)

    assert refusal(response) == (422, "invalid-patch")
    assert "patch[1]" in response.json()["detail"]
    assert api.get("/workflows/one/draft").json() == before


@pytest.mark.parametrize("operation", [put("/name", "two"), {"op": "remove", "path": "/name"}, put("", [])])
def test_a_patch_cannot_change_which_workflow_it_is(api, operation):
    create(api, document("one"))
    assert refusal(edit(api, "one", operation)) == (422, "name-fixed")


DOUBLING = [put("/a", ["x" * 100]), *[{"op": "copy", "from": "/a", "path": "/a/-"}] * 60]
CHURN = [put("/a", "x" * 500_000), *[{"op": "copy", "from": "/a", "path": "/b"}] * 5000]
WRAP = [put("/b", {}), {"op": "move", "from": "/a", "path": "/b/a"}, {"op": "move", "from": "/b", "path": "/a"}]
DEEPENING = [put("/a", 1), *WRAP * 3000]


@pytest.mark.parametrize(
    "patch",
    [
        DOUBLING,
        CHURN,
        DEEPENING,
        [*DEEPENING, {"op": "copy", "from": "/a", "path": "/c"}],
        [put("/a", "x" * 7_000_000)],
    ],
    ids=["doubling", "churn", "deepening", "copying something deep", "large"],
)
def test_a_patch_cannot_make_a_draft_too_large_or_deep(api, patch):
    create(api, document("one"))
    assert refusal(edit(api, "one", *patch)) == (422, "too-large")


def test_a_number_that_json_cannot_hold_is_refused(api):
    create(api, document("one"))
    body = '{"revision": 1, "patch": [{"op": "add", "path": "/a", "value": 1e999}]}'

    assert api.client.patch("/api/v1/workflows/one/draft", body, "application/json").status_code in (400, 422)


def test_viewers_read_but_do_not_edit(api, api_as):
    create(api, document("one"))
    viewer = api_as("viewer")

    changes = [
        viewer.post("/workflows", {"source": "name: two"}),
        edit(viewer, "one", put("/title", "Mine")),
        viewer.post("/workflows/one/versions"),
        viewer.post("/recipes/schedule-meeting/copy"),
        viewer.delete("/workflows/one"),
    ]

    assert set(map(refusal, changes)) == {(403, "forbidden")}


def test_another_workspace_sees_nothing_and_has_its_own_names(api, outsider):
    create(api, document("one"))

    attempts = [outsider.get(f"/workflows/one/{part}") for part in ("draft", "source", "versions")]
    attempts += [outsider.post("/workflows/one/versions"), outsider.delete("/workflows/one")]

    assert set(map(refusal, attempts)) == {(404, "not-found")}
    assert outsider.get("/workflows").json()["items"] == []
    assert create(outsider, document("one"))["revision"] == 1


def test_the_palette_has_every_node_type(api):
    types = {item["type"]: item for item in api.get("/node-types").json()["items"]}

    assert types.keys() == NODE_TYPES.keys()
    assert types["condition"]["routes"] == {"main": ["true", "false"], "optional": []}
    assert "when" in types["condition"]["schema"]["properties"]


def test_long_numbers_that_a_browser_rounded_keep_their_digits(api, operator):
    odd, twin, huge = 2**60 + 1, 2**60 + 2, 10**30 + 1
    create(api, document("one", {"id": "a", "type": "set", "input": {"ids": [odd, twin], "moved": huge, "n": 1}}))
    rounded = {"ids": [1152921504606847000] * 2, "renamed": 1e30, "n": 2, "new": 10**17}

    body = {"revision": 1, "patch": [put("/nodes/0/input", rounded)]}
    saved = operator.patch("/api/v1/workflows/one/draft", body, content_type="application/json").json()

    assert saved["document"]["nodes"][0]["input"] == {"ids": [odd, twin], "renamed": huge, "n": 2, "new": 10**17}
    assert (
        edit(api, "one", put("/nodes/0/input/renamed", huge + 1)).json()["document"]["nodes"][0]["input"]["renamed"]
        == huge + 1
    )
