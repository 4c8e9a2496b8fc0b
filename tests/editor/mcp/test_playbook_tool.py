from tests.support.documents import create, document
from tests.support.playbooks import retrying, text


def test_an_agent_writes_a_playbook_mends_it_and_walks_it(agent):
    steps = retrying()["steps"]
    steps[1]["onFalse"] = "tryy"
    draft = agent.call("playbook", action="create", name="guide", description="Ship **carefully** 🚢", steps=steps)
    (problem,) = draft["problems"]
    assert (problem["code"], problem["path"]) == ("unknown-node", "/steps/1/onFalse")
    assert agent.call("playbook", action="walk", name="guide")["code"] == "invalid-workflow"
    assert agent.call("workflow", action="patch", name="guide", revision=1, patch=problem["repair"]["patch"])["valid"]
    assert agent.call("playbook", action="list")["items"] == [{"name": "guide", "description": "Ship **carefully** 🚢"}]

    now, visited = agent.call("playbook", action="walk", name="guide"), []
    for said in ({"result": "red"}, {"branch": False}, {}, {"branch": True}, {"result": "shipped"}):
        visited.append(now["step"]["id"])
        now = agent.call("playbook", action="report", walk=now["walk"], turn=now["turn"], **said)

    assert visited == ["try", "works", "try", "works", "ship"]
    assert (now["status"], now["output"]) == ("completed", "shipped")


def test_an_agent_reads_the_published_steps_until_it_asks_for_the_draft(agent):
    agent.call("playbook", action="create", name="guide", steps=retrying()["steps"])
    agent.call("workflow", action="publish", name="guide")
    agent.call("playbook", action="update", name="guide", revision=1, steps=[text("other")])

    published = agent.call("playbook", action="get", name="guide")
    draft = agent.call("playbook", action="get", name="guide", version="draft")

    assert (published["document"], published["leadsTo"]["works"]) == (retrying(), {"onTrue": "ship", "onFalse": "try"})
    assert (draft["revision"], draft["leadsTo"]) == (2, {"other": {"next": "$end"}})


def test_an_update_can_empty_the_description_and_keeps_what_it_leaves_out(agent):
    agent.call("playbook", action="create", name="guide", description="Out of date", steps=retrying()["steps"])

    agent.call("playbook", action="update", name="guide", revision=1, description="", steps=None)

    assert agent.call("playbook", action="get", name="guide")["document"] == retrying() | {"description": ""}


def test_an_agent_cancels_its_walk_and_cannot_take_a_workflow_for_a_playbook(agent, api):
    create(api, retrying())
    create(api, document("flow"))
    walk = agent.call("playbook", action="walk", name="guide")["walk"]

    assert api.get(f"/walks/{walk}").json()["byAgent"]
    assert agent.call("playbook", action="cancel", walk=walk)["status"] == "cancelled"
    assert agent.call("playbook", action="update", name="flow", revision=1, steps=[])["code"] == "not-a-playbook"
