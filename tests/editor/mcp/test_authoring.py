import json

from editor.workflows.services import add_workflow
from tests.editor.mcp.documents import GREET, echo
from tests.support.mcp import Agent


def test_a_problem_comes_with_a_repair_that_can_be_sent_as_it_is(agent):
    draft = agent.call("workflow", action="create", source=GREET.replace("to: done", "to: donee"))

    problem = draft["problems"][0]
    assert (draft["valid"], problem["code"], problem["line"]) == (False, "unknown-node", 9)
    assert (problem["path"], problem["fix"]) == ("/connections/0/to", 'Did you mean "done"?')
    refused = agent.call("workflow", action="publish", name="greet")
    assert (refused["isError"], refused["problems"][0]["repair"]) == (True, problem["repair"])
    mended = agent.call("workflow", action="patch", name="greet", revision=1, patch=problem["repair"]["patch"])
    assert (mended["valid"], mended["problems"], mended["revision"]) == (True, [], 2)
    assert agent.call("workflow", action="publish", name="greet")["version"] == 1


def test_get_gives_the_graph_and_its_description_or_one_part(agent):
    agent.call("workflow", action="create", source=GREET)
    agent.call("workflow", action="publish", name="greet")
    agent.call("workflow", action="patch", name="greet", revision=1, source=GREET.replace("someone", "all"))

    draft = agent.call("workflow", action="get", name="greet")
    assert (draft["document"]["description"], draft["latestVersion"]) == ("Greets **all** by name.", 1)
    assert [node["id"] for node in draft["document"]["nodes"]] == ["hello", "done"]
    assert "someone" in agent.call("workflow", action="get", name="greet", version=1, path="/description")["value"]
    assert agent.call("workflow", action="get", name="greet", path="/nodes/9")["code"] == "not-found"


def test_an_agent_overwrites_neither_a_later_edit_nor_the_layout(agent, api):
    agent.call("workflow", action="create", source=GREET)
    moved = [{"op": "add", "path": "/layout", "value": {"hello": [40, 80]}}]
    api.patch("/workflows/greet/draft", {"revision": 1, "patch": moved})

    stale = agent.call("workflow", action="patch", name="greet", revision=1, source=GREET)
    assert (stale["code"], stale["revision"]) == ("stale-revision", 2)
    agent.call("workflow", action="patch", name="greet", revision=2, source=GREET.replace("Hello", "Hi"))
    document = api.get("/workflows/greet/draft").json()["document"]
    assert (document["layout"], "Hi " in json.dumps(document)) == ({"hello": [40, 80]}, True)


def test_checking_text_saves_nothing(agent):
    checked = agent.call("workflow", action="check", source=GREET.replace("nodes.hello", "nodes.hallo"))

    assert (checked["valid"], checked["problems"][0]["node"]) == (False, "done")
    assert agent.call("workflow", action="list")["items"] == []


def test_cases_are_kept_and_a_failing_one_stops_an_agent_from_publishing(agent):
    agent.call("workflow", action="create", source=GREET)
    assert agent.call("workflow", action="test", name="greet")["code"] == "no-tests"

    case = "{name: Ann, input: {who: Ann}, expect: {output: %s Ann}}"
    tested = agent.call("workflow", action="test", name="greet", cases=case % "Hi")
    assert (tested["passed"], tested["failed"][0]["actual"]["output"]) == (0, "Hello Ann")
    assert agent.call("workflow", action="publish", name="greet")["code"] == "tests-failed"
    assert agent.call("workflow", action="test", name="greet", cases=case % "Hello") == {"passed": 1, "failed": []}


def test_workflows_are_listed_found_and_deleted(agent, workspace):
    for number in range(51):
        add_workflow(workspace.pk, echo(f"filler-{number:02}"))
    agent.call("workflow", action="create", source=GREET)
    greet = {"name": "greet", "kind": "workflow", "description": "Greets **someone** by name."}

    first = agent.call("workflow", action="list")
    assert agent.call("workflow", action="list", cursor=first["next"])["items"][1:] == [greet]
    assert agent.call("workflow", action="list", category="manners")["items"] == [greet]
    assert agent.call("workflow", action="search", query="someone")["items"] == [greet]
    assert agent.call("workflow", action="delete", name="greet") == {"deleted": "greet"}
    assert agent.call("workflow", action="get", name="greet")["code"] == "not-found"


def test_a_wrong_call_is_told_the_right_one(agent):
    assert 'Did you mean "create"?' in agent.call("workflow", action="creat")["detail"]
    assert "Call it as patch(name, revision, patch?, source?)" in agent.call("workflow", action="patch")["detail"]
    assert "either `name` or `source`" in agent.call("workflow", action="check")["detail"]
    assert agent.call("workflow", action="list", name=None, source=None) == {"items": []}


def test_roles_and_workspaces_hold_as_they_do_elsewhere(agent, api_as, outsider):
    agent.call("workflow", action="create", source=GREET)
    viewer = Agent(api_as("viewer").token)

    assert viewer.call("workflow", action="get", name="greet")["valid"]
    assert viewer.call("workflow", action="delete", name="greet")["code"] == "forbidden"
    assert Agent(outsider.token).call("workflow", action="get", name="greet")["code"] == "not-found"
    assert Agent(outsider.token).call("overview")["total"] == 0


def test_a_huge_draft_is_cut_but_keeps_its_revision(agent, workspace):
    add_workflow(workspace.pk, echo("huge", description="word " * 100_000))

    draft = agent.call("workflow", action="get", name="huge")

    assert len(json.dumps(draft)) < 61_000
    assert (draft["revision"], "`path`" in draft["cut"]) == (1, True)
