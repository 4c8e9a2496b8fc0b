import pytest

from editor.workflows.outline import calls_of
from editor.workflows.recipes import recipes
from tests.support.documents import refusal


def test_the_gallery_holds_workflows_but_not_tests_or_configuration(api):
    listed = {item["name"]: item for item in api.get("/recipes").json()["items"]}

    assert "approval" in listed["schedule-meeting"]["nodeTypes"]
    assert all(item["nodeCount"] for item in listed.values())


def test_each_copy_gets_a_free_name(api):
    names = [api.post("/recipes/schedule-meeting/copy").json()["name"] for _ in range(3)]
    assert names == ["schedule-meeting", "schedule-meeting-2", "schedule-meeting-3"]


@pytest.mark.parametrize("name", recipes())
def test_a_copy_brings_what_it_calls_and_has_no_errors(api, name):
    draft = api.post(f"/recipes/{name}/copy").json()

    present = {item["name"] for item in api.get("/workflows").json()["items"]}
    assert {call.workflow for call in calls_of(draft["document"])} <= present
    assert [problem for problem in draft["problems"] if problem["severity"] == "error"] == []


def test_only_recipes_can_be_copied(api):
    assert refusal(api.post("/recipes/toolsets/copy")) == (404, "not-found")
