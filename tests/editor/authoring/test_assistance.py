"""What the node panel is told of a draft that has never run."""

import json

import pytest

from runtime.building import expr
from tests.support.checking import closed, document, graph

NODE = "/workflows/test/nodes"


@pytest.fixture(autouse=True)
def draft(api):
    each = {"type": "map", "items": expr("nodes.a.output"), "body": graph({"inner": {"input": 1}})}
    nodes = {"a": {"input": [{"price": 2}]}, "each": each, "later": {"type": "condition"}}
    written = document(nodes, "a>each each>later", inputSchema=closed(city="string"))
    written["pins"] = {"a": {"steps": [{"output": [{"price": 5}]}]}}
    assert api.post("/workflows", {"source": json.dumps(written)}).status_code == 201


def preview(api, source, node="each"):
    return api.post(f"{NODE}/{node}/preview", {"value": expr(source)})


def test_types_hold_the_input_upstream_nodes_and_the_names_of_a_body(api):
    types = api.get(f"{NODE}/inner/types").json()
    assert types["upstream"] == list(types["names"]["nodes"]["keys"]) == ["a"]
    assert types["names"]["input"]["keys"]["city"]["kinds"] == ["string"]
    assert types["names"]["item"]["keys"]["price"]["kinds"] == ["number"]
    assert types["byField"]["write"]["output"]["kinds"] == ["number"]


def test_a_node_that_is_not_saved_yet_has_the_common_names(api):
    assert api.get(f"{NODE}/new/types").json()["names"].keys() == {"input", "state", "run", "context", "nodes"}
    assert api.get(f"{NODE}/new/data").json()["reached"] is False


def test_pins_are_enough_for_a_preview(api):
    shown = preview(api, "nodes.a.output | sum(attribute='price')").json()
    assert (shown["text"], shown["kind"]) == ("5", "a whole number")


def test_a_preview_is_bounded(api):
    assert len(preview(api, "'x' * 1000000").json()["text"]) == 2001
    assert "larger than" in preview(api, "'x' * 100000000").json()["error"]
    assert "Cannot compute" in preview(api, "nodes.items()").json()["error"]


def test_previews_are_for_the_workspaces_editors(api_as, outsider, client):
    viewer = api_as("viewer")
    assert [preview(who, "1").status_code for who in (viewer, outsider)] == [403, 404]
    assert client.post(f"/api/v1{NODE}/a/preview", "{}", content_type="application/json").status_code == 401
    assert [who.get(f"{NODE}/a/data").status_code for who in (viewer, outsider)] == [200, 404]


def test_data_comes_only_from_a_run_of_this_workflow(api):
    assert api.get(f"{NODE}/a/data?run=00000000-0000-0000-0000-000000000000").status_code == 404


def test_the_vocabulary_describes_filters_and_tests(api):
    functions = {(each["kind"], each["name"]): each for each in api.get("/vocabulary").json()["functions"]}
    assert functions["filter", "upper"]["description"].startswith("In capitals")
    assert {("test", "defined"), ("function", "now")} <= functions.keys()


def test_a_problems_repair_is_a_patch_that_the_draft_takes(api):
    draft = api.get("/workflows/test/draft").json()
    change = {"op": "add", "path": "/nodes/2/when", "value": expr("input.citty == 'Oslo'")}
    draft = api.patch("/workflows/test/draft", {"revision": draft["revision"], "patch": [change]}).json()
    (repair,) = next(each for each in draft["problems"] if each["code"] == "unknown-path")["repairs"]
    draft = api.patch("/workflows/test/draft", {"revision": draft["revision"], "patch": repair["patch"]}).json()
    assert draft["document"]["nodes"][2]["when"] == expr("input.city == 'Oslo'")
