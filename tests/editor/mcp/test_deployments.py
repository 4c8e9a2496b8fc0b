import json

import jsonschema_rs
import pytest
from mcp import MCPError

from editor.accounts.tokens import create_token
from editor.runs.models import Run
from tests.editor.mcp.documents import deployed, echo
from tests.support.mcp import Agent

ORDER = {"type": "object", "required": ["order"], "properties": {"order": {"type": "string"}}}


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    """There is no worker here, so runs stay queued."""
    monkeypatch.setattr("editor.mcp.awaiting._needs_someone", lambda *_: True)
    monkeypatch.setattr("editor.runs.starting.nudge", lambda _: None)


def test_a_deployment_is_a_tool_only_while_it_is_exposed(agent, api):
    deployed(api, echo("refund", description="Pays back an order.", inputSchema=ORDER, outputSchema=ORDER))
    assert "refund" not in agent.tools()
    with pytest.raises(MCPError, match="not exposed"):
        agent.call("refund", order="A-1")

    assert agent.call("deployment", action="change", name="refund", exposed=True)["tool"] == "refund"

    tool = agent.tools()["refund"]
    assert (tool.input_schema, tool.output_schema["properties"]["output"]) == (ORDER, ORDER)
    assert tool.description.startswith("Pays back an order.")
    assert api.get("/deployments/refund").json()["exposed"]
    assert agent.call("refund", order=5)["code"] == "invalid-input"
    assert not Run.objects.exists()


def test_arguments_are_the_input_and_the_context_is_the_tokens_alone(agent, api):
    deployed(api, echo("echo"), exposed=True)

    started = agent.call("echo", context={"user": "operator"}, nothing=None)

    setup = Run.objects.get(id=started["run"]).setup
    assert setup["input"] == {"context": {"user": "operator"}, "nothing": None}
    assert (setup["context"], setup["trigger"]) == ({"user": "deployer-agent"}, "mcp")
    assert "deployer-agent" not in json.dumps(started)
    assert agent.call("run", action="start", deployment="echo", context={})["code"] == "invalid-request"


def test_an_input_that_is_not_a_map_is_one_argument_and_its_references_hold(agent, api):
    orders = {"type": "array", "items": {"$ref": "#/$defs/order"}, "$defs": {"order": ORDER}}
    deployed(api, echo("batch", inputSchema=orders, outputSchema=orders), exposed=True)
    tool, given = agent.tools()["batch"], [{"order": "A-1"}]

    assert jsonschema_rs.is_valid(tool.input_schema, {"input": given})
    assert not jsonschema_rs.is_valid(tool.input_schema, {"input": [{}]})
    assert not jsonschema_rs.is_valid(tool.output_schema, {"run": "", "status": "completed", "output": [{}]})
    assert Run.objects.get(id=agent.call("batch", input=given)["run"]).setup["input"] == given


def test_schemas_that_clients_or_providers_would_refuse_are_put_another_way(agent, api):
    deployed(
        api,
        echo("loose", inputSchema={"properties": {"any": True, "none": False, "free": {"title": "F"}}}),
        exposed=True,
    )
    deployed(api, echo("either", inputSchema={"type": "object", "oneOf": [ORDER]}), exposed=True)

    tools = agent.tools()

    loose = tools["loose"].input_schema
    assert all({"type": "object"} in field["anyOf"] for field in loose["properties"].values())
    for value in ({}, [1], "text", 1, True, None):
        assert jsonschema_rs.is_valid(loose, {"any": value, "free": value})
        assert not jsonschema_rs.is_valid(loose, {"none": value})
    assert tools["either"].input_schema["properties"]["input"]["oneOf"] == [ORDER]


def test_names_that_are_taken_or_too_long_get_aliases_that_lead_back(agent, api):
    names, own = ["workflow", "x" * 99 + "a", "x" * 99 + "b"], agent.tools().keys()
    for name in names:
        deployed(api, echo(name), exposed=True)

    aliases = [name for name in agent.tools() if name not in own]

    assert max(map(len, aliases)) == 64
    assert [Run.objects.get(id=agent.call(alias)["run"]).deployment.name for alias in aliases] == names


def test_a_tool_is_only_for_its_deployments_callers(agent, api, outsider):
    deployed(api, echo("payroll"), exposed=True, callers=["admin"])

    assert "payroll" in Agent(api.token).tools()
    assert "payroll" not in agent.tools().keys() | Agent(outsider.token).tools().keys()
    assert agent.call("payroll")["code"] == "forbidden"


def test_a_token_for_one_deployment_has_that_tool_and_its_own_runs(agent, api, workspace):
    for name in ("mine", "other"):
        deployed(api, echo(name), exposed=True)
    caller = Agent(create_token(workspace.pk, "operator", scopes=["run:mine"])[1])

    assert list(caller.tools()) == ["run", "mine"]
    assert caller.call("run", action="get", run=caller.call("mine")["run"])["status"] == "queued"
    assert caller.call("run", action="steps", run=agent.call("mine")["run"])["code"] == "not-found"
    refused = [caller.call("other"), caller.call("overview"), caller.call("run", action="list")]
    assert {each["code"] for each in refused} == {"out-of-scope"}


def test_an_agent_deploys_only_what_needs_no_new_grant(agent, api):
    mailing = echo("mailer", permissions={"tools": [{"tool": "std/send_mail"}]})
    agent.call("workflow", action="create", source=json.dumps(mailing))
    agent.call("workflow", action="publish", name="mailer")
    deploy = {"action": "deploy", "name": "live", "workflow": "mailer"}

    refused = agent.call("deployment", **deploy)
    assert (refused["code"], refused["grants"]) == ("grants-not-approved", ["tool:std/send_mail"])
    assert refused["link"] == "http://localhost/workflows/mailer/versions?deploy=live"
    assert agent.call("deployment", **deploy, approvedGrants=refused["grants"])["code"] == "invalid-request"
    assert agent.call("deployment", action="list")["items"] == []

    api.put("/deployments/live", {"workflow": "mailer", "approvedGrants": refused["grants"]})
    agent.call("workflow", action="patch", name="mailer", revision=1, source=json.dumps(mailing | {"outcomes": ["a"]}))
    agent.call("workflow", action="publish", name="mailer")
    assert agent.call("deployment", **deploy)["version"] == 2
    assert agent.call("deployment", action="get", name="live")["outcomes"] == ["a"]


def test_starting_again_with_a_key_gives_the_first_run(agent, api):
    deployed(api, echo("echo"))
    start = {"action": "start", "deployment": "echo", "key": "once"}

    first = agent.call("run", **start)

    assert agent.call("run", **start)["run"] == first["run"]
    assert [run["run"] for run in agent.call("run", action="list", deployment="echo")["items"]] == [first["run"]]
