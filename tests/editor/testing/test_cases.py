import pytest

from tests.support.documents import create, document, refusal

FILE = """\
workflow: echo.yaml
cases:
  - {name: gives one, input: 1, expect: {output: 1}}
  - {name: gives two, input: 2, expect: {output: 3}}
"""


@pytest.fixture(autouse=True)
def echo(api):
    flow = document("echo", {"id": "unused", "type": "set"}) | {"start": "done"}
    flow["nodes"][1]["input"] = {"expr": "input"}
    create(api, flow)


def add(api, source=FILE):
    return api.post("/workflows/echo/tests", {"source": source})


def test_results_show_each_case_beside_its_expectation_and_which_nodes_were_reached(api):
    add(api, "\ufeff" + FILE.replace("\n", "\r\n"))

    found = api.post("/workflows/echo/tests/results").json()

    assert (found["failed"], found["coverage"]) == (1, {"unused": 0, "done": 2})
    assert [(each["expected"]["output"], each["actual"]["output"]) for each in found["results"]] == [(1, 1), (3, 2)]
    assert found["results"][0]["actual"]["routes"] == {"done": []}


def test_a_case_is_replaced_by_name_rewritten_and_deleted(api):
    first, second = add(api).json()["items"]
    add(api, "{name: gives two, input: 2, expect: {output: 2}}")
    assert api.post("/workflows/echo/versions").status_code == 201

    assert refusal(api.put(f"/workflows/echo/tests/{first['id']}", {"source": second["source"]})) == (409, "name-taken")
    api.put(f"/workflows/echo/tests/{first['id']}", {"source": "name: renamed"})
    api.delete(f"/workflows/echo/tests/{second['id']}")

    assert [each["name"] for each in api.get("/workflows/echo/tests").json()["items"]] == ["renamed"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (FILE.replace("expect: {output: 3", "expct: {output: 3"), "Line 4: cases[1].expct"),
        (FILE.replace("two", "one"), "Two cases"),
    ],
)
def test_a_bad_file_is_refused_whole(api, source, complaint):
    assert complaint in add(api, source).json()["detail"]
    assert api.get("/workflows/echo/tests").json()["items"] == []


def test_only_a_person_may_publish_despite_a_failing_test(api, api_as):
    add(api)
    agent = api_as("editor", is_agent=True)

    assert refusal(agent.post("/workflows/echo/versions")) == (409, "tests-failed")
    assert refusal(agent.post("/workflows/echo/versions", {"despiteTests": True})) == (403, "agent-token")


def test_tests_are_changed_by_editors_of_their_workspace_alone(api_as, outsider):
    assert refusal(add(api_as("approver"))) == (403, "forbidden")
    assert refusal(add(outsider)) == refusal(outsider.get("/workflows/echo/tests/source")) == (404, "not-found")


@pytest.mark.parametrize(
    ("case", "meant"),
    [("expct: {}", "expect"), ("answers: {done: [{decision: approve, coment: x}]}", "comment")],
)
def test_a_misspelt_field_is_met_with_the_one_that_was_meant(api, case, meant):
    assert f'Did you mean "{meant}"' in add(api, case).json()["detail"]
