"""An agent on the official MCP client, and the person beside it."""

import json
import re
from contextlib import ExitStack
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from tests.browser.pages import card, press, request_card, run_status
from tests.browser.releasing import confirm, copyable, dialog, follow
from tests.support.mcp import agent_token, bridged, connected, fields_of
from tests.support.playbooks import retrying

REFUND = """\
name: NAME
description: Refunds an order once a person agrees.
inputSchema: {type: object, required: [order], properties: {order: {type: string}}}
outputSchema: {type: object, properties: {order: {type: string}}}
outcomes: [refunded, declined]
permissions: {tools: [{tool: std/memory_set}]}
start: review
nodes:
  - {id: review, type: approval, input: {title: {template: "Refund {{ input.order }}?"}}}
  - {id: note, type: tool-call, input: {tool: std/memory_set, arguments: {key: last, value: {expr: input.order}}}}
  - {id: paid, type: end, outcome: refunded, input: {order: {expr: input.order}}}
  - {id: refused, type: end, outcome: declined, input: {}}
connections:
  - {from: review, route: aproved, to: note}
  - {from: review, route: declined, to: refused}
  - {from: note, to: paid}
"""


@pytest.fixture
def connect():
    """The client runs on a thread of its own, since Playwright has this one's event loop."""
    with start_blocking_portal() as portal, ExitStack() as clients:

        def connect(opening):
            client = clients.enter_context(portal.wrap_async_context_manager(opening))
            return lambda tool, /, **arguments: fields_of(portal.call(partial(client.call_tool, tool, arguments)))

        yield connect


def token_from(page, cluster):
    page.goto("/agents")
    press(page, "Create agent token")
    expect(page.get_by_text("shown only this once")).to_be_visible()
    page.get_by_role("radio", name="Other").click()
    expect(copyable(page, "Set-up lines")).to_contain_text("FLOWYARD_TOKEN")
    program = json.loads(copyable(page, "Set-up lines").inner_text())["mcpServers"]["flowyard"]
    assert (program["args"], program["env"]["FLOWYARD_URL"]) == (["mcp"], cluster.url)
    return program["env"]["FLOWYARD_TOKEN"]


def write_and_mend(call, page, name):
    draft = call("workflow", action="create", source=REFUND.replace("NAME", name))
    problem = next(problem for problem in draft["problems"] if problem["code"] == "unknown-route")
    assert call("workflow", action="publish", name=name)["code"] == "invalid-workflow"
    page.goto(draft["link"])
    expect(card(page, "review")).to_be_visible()

    patch = [*problem["repair"]["patch"], {"op": "add", "path": "/nodes/0/label", "value": "Ask finance"}]
    assert call("workflow", action="patch", name=name, revision=draft["revision"], patch=patch)["problems"] == []
    expect(card(page, "review")).to_contain_text("Ask finance")
    assert call("workflow", action="publish", name=name)["version"] == 1


def deploy_as_a_tool(call, page, workflow, name):
    refused = call("deployment", action="deploy", name=name, workflow=workflow)
    assert refused["grants"] == ["tool:std/memory_set"]
    page.goto(refused["link"])
    expect(dialog(page).get_by_role("textbox", name="Name")).to_have_value(name)
    confirm(page, "Approve and deploy")
    follow(page.get_by_role("navigation", name="Deployment", exact=True), "Settings")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.get_by_role("switch", name="Offer as a tool").click()
    page.goto("/agents")
    expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()


def call_through_an_approval(call, page, tool):
    waiting = call(tool, order=tool)
    page.goto(waiting["waitingFor"][0]["link"])
    press(request_card(page, f"Refund {tool}?"), "Approve")
    result = call("run", action="collect", run=waiting["run"])
    assert (result["status"], result["outcome"], result["output"]) == ("completed", "refunded", {"order": tool})


def walk_a_playbook(call, page, name):
    assert call("playbook", action="create", name=name, description="Retry.", steps=retrying()["steps"])["valid"]
    walk, path = call("playbook", action="walk", name=name), []
    page.goto(walk["link"])
    expect(run_status(page)).to_be_visible()
    assert call("run", action="collect", run=walk["walk"], wait=0)["status"] == "waiting"
    for report in ({"result": "Red"}, {"branch": False}, {"result": "Green"}, {"branch": True}, {"result": "Out"}):
        path.append(walk["step"]["id"])
        walk = call("playbook", action="report", walk=walk["walk"], turn=walk["turn"], **report)
    assert (path, walk["status"]) == (["try", "works", "try", "works", "ship"], "completed")
    expect(run_status(page)).to_contain_text(re.compile("completed", re.IGNORECASE))


def test_the_link_to_deploy_holds_the_agents_bindings(cluster, page, connect):
    call = connect(connected(cluster.url, agent_token(cluster)))
    tools = {"tools": [{"tool": "agenda/get_availability"}]}
    document = {"name": "agent-bound", "permissions": tools, "start": "done", "nodes": [{"id": "done", "type": "end"}]}
    call("workflow", action="create", source=json.dumps(document))
    call("workflow", action="publish", name="agent-bound")
    target = {"name": "agent-bound", "workflow": "agent-bound", "bindings": {"agenda": "calendar"}}

    page.goto(call("deployment", action="deploy", **target)["link"])
    confirm(page, "Approve and deploy")

    assert call("deployment", action="get", name="agent-bound")["bindings"] == target["bindings"]


@pytest.mark.parametrize("way", ["http", "stdio"])
def test_an_agent_writes_mends_publishes_and_calls_a_workflow_and_walks_a_playbook(cluster, page, connect, way):
    token = token_from(page, cluster)
    call = connect(connected(cluster.url, token) if way == "http" else bridged(cluster, token))

    write_and_mend(call, page, f"refund-over-{way}")
    deploy_as_a_tool(call, page, f"refund-over-{way}", f"pay-back-{way}")
    call_through_an_approval(call, page, f"pay-back-{way}")
    walk_a_playbook(call, page, f"retry-over-{way}")
