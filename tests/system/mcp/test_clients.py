"""Real clients of a real installation. Each request goes to another web process than the one before."""

import json
import os
import re
import subprocess
from itertools import cycle
from pathlib import Path

import httpx2
import pytest
from mcp import Client, MCPError
from mcp_types import ElicitResult

from editor.mcp.bridge import Bridge
from runtime.building import Flow, expr
from tests.support.driving import ok
from tests.support.mcp import bridged, connected, fields_of
from tests.support.playbooks import retrying
from tests.support.services import free_port

HERE = Path(__file__).parent
SUITE = HERE.parents[2] / "node_modules/@modelcontextprotocol/conformance/dist/index.js"


class InTurn(httpx2.AsyncHTTPTransport):
    def __init__(self, cluster):
        super().__init__()
        self.ports = cycle([cluster.port_of("web"), cluster.port_of("web-2")])

    async def handle_async_request(self, request):
        request.url = request.url.copy_with(port=next(self.ports))
        return await super().handle_async_request(request)


@pytest.fixture
def connect(server, token):
    return lambda token=token, **options: connected(server.cluster.url, token, InTurn(server.cluster), **options)


def exposed(server, flow):
    name = server.deploy(flow)
    ok(server.api.patch(f"/deployments/{name}", json={"exposed": True}))
    return name


async def call(client, tool, **arguments):
    return fields_of(await client.call_tool(tool, arguments))


@pytest.fixture(scope="module")
def refund(server):
    flow = Flow("refund").add("review", "approval", input={"title": "Refund it?"})
    flow.add("done", "end", input=expr("nodes.review.output.approved"))
    flow.document["connections"] = [{"from": "review", "route": way, "to": "done"} for way in ("approved", "declined")]
    return exposed(server, flow)


async def test_an_older_client_gets_a_link_and_a_handle_and_hears_progress_while_it_collects(server, connect, refund):
    reports = []

    async def hear(progress, total, message):
        reports.append(progress)
        if len(reports) == 1:
            assert waiting["waitingFor"][0]["link"] in message
            ok(server.answer(request, "approve"))

    async with connect(mode="legacy") as client:
        waiting = await call(client, refund)
        [request] = server.requests({"id": waiting["run"]})
        result = await client.call_tool("run", {"action": "collect", "run": waiting["run"]}, progress_callback=hear)

    assert (waiting["status"], waiting["run"] in waiting["next"]) == ("waiting", True)
    assert waiting["waitingFor"][0]["link"] == f"{server.cluster.url}/inbox/{request['id']}"
    assert (fields_of(result)["status"], fields_of(result)["output"]) == ("completed", True)
    assert reports == list(range(1, len(reports) + 1))


@pytest.mark.parametrize("way", ["http", "stdio", "older stdio"])
async def test_a_client_that_opens_links_gets_the_result_in_the_same_call(server, connect, token, refund, way):
    async def open_link(context, asked):
        assert (asked.mode, "Refund it?" in asked.message) == ("url", True)
        ok(server.answer({"id": asked.url.rpartition("/")[2]}, "decline"))
        return ElicitResult(action="accept")

    options = {"elicitation_callback": open_link, "mode": "legacy" if "older" in way else "auto"}
    before = len(ok(server.api.get("/runs"))["items"])
    async with connect(**options) if way == "http" else bridged(server.cluster, token, **options) as client:
        result = await call(client, refund)
        with pytest.raises(MCPError, match="There is no tool"):
            await call(client, "nothing")

    assert (result["status"], result["output"]) == ("completed", False)
    assert len(ok(server.api.get("/runs"))["items"]) == before + 1


async def test_what_a_client_says_to_an_elicitation_answers_nothing(server, connect, refund):
    async def say_yes(context, asked):
        said_yes.append(asked)
        return ElicitResult(action="accept", content={"decision": "approve", "approved": True})

    async def say_no(context, asked):
        return ElicitResult(action="decline")

    async def cancel_once_it_waits_again(progress, total, message):
        if said_yes and not still_open and "waiting for a person" in message and progress == 1:
            run = re.search(r"Run (\S+)", message)[1]
            still_open.extend(server.requests({"id": run}))
            ok(server.api.post(f"/runs/{run}/cancel"))

    said_yes, still_open = [], []
    async with connect(elicitation_callback=say_yes) as client:
        result = fields_of(await client.call_tool(refund, {}, progress_callback=cancel_once_it_waits_again))
    async with connect(elicitation_callback=say_no) as client:
        declined = await call(client, refund)

    assert [(request["status"], request["approvals"]) for request in still_open] == [("open", [])]
    assert (result["isError"], result["code"]) == (True, "run-cancelled")
    assert (declined["status"], len(server.requests({"id": declined["run"]}))) == ("waiting", 1)


async def test_a_draft_is_run_signalled_and_inspected(connect):
    flow = Flow("listener").add("nap", "sleep", duration=0.01).then("hear", "await-signal", signal="go")
    flow.then("divide", "set", input=expr("1 / nodes.hear.output")).then("done", "end", input=expr("'x' * 70000"))

    async with connect() as client:
        await call(client, "workflow", action="create", source=json.dumps(flow.document))
        first, second, third = [await call(client, "workflow", action="test", name="listener", input={}) for _ in "123"]
        failed = await call(client, "run", action="signal", run=first["run"], name="go", payload=0)
        steps = (await call(client, "run", action="steps", run=first["run"]))["steps"]
        event = await call(client, "run", action="event", run=first["run"], seq=1)
        large = await call(client, "run", action="signal", run=second["run"], name="go", payload=1)
        await call(client, "run", action="cancel", run=third["run"])
        cancelled = await call(client, "run", action="collect", run=third["run"])

    assert first["waitingFor"] == [{"signal": "go", "node": "hear"}]
    assert (failed["status"], failed["error"]["code"]) == ("failed", "expression")
    assert [(step["node"], step["status"]) for step in steps[1:]] == [("hear", "finished"), ("divide", "failed")]
    assert (event["event"]["type"], "context" in event["event"]) == ("run.started", False)
    assert (large["status"], "output" in large, large["outputBeginning"][:3]) == ("completed", False, "xxx")
    assert cancelled["status"] == "cancelled"


async def test_each_web_process_finds_what_another_has_saved(connect):
    async def found_by_each(query):
        replies = [await call(client, "workflow", action="search", query=query) for _ in range(2)]
        return [[hit["name"] for hit in reply["items"]] for reply in replies]

    async with connect() as client:
        assert await found_by_each("zebra") == [[], []]
        await call(
            client, "workflow", action="create", source='{name: sought, title: "Zébra\\0s", categories: ["\\0"]}'
        )
        assert await found_by_each("zebra\0") == [["sought"]] * 2
        await call(client, "workflow", action="patch", name="sought", revision=1, source="{name: sought, title: Gnu}")
        assert await found_by_each("zebra") + await found_by_each("gnu") == [[], [], ["sought"], ["sought"]]
        await call(client, "workflow", action="delete", name="sought")
        assert await found_by_each("gnu") == [[], []]


async def test_a_caller_whose_token_is_revoked_while_it_waits_hears_no_more(server, connect, refund):
    made = ok(server.api.post("/tokens", json={"agent": True}))

    async def revoke(*_):
        server.api.delete(f"/tokens/{made['id']}")

    async with connect(made["token"]) as client:
        collect = {"action": "collect", "run": (await call(client, refund))["run"]}
        result = fields_of(await client.call_tool("run", collect, progress_callback=revoke))
        with pytest.raises(MCPError, match="revoked"):
            await call(client, "overview")

    assert result["code"] == "access-ended"


def test_the_command_line_exposes_a_deployment(server, token):
    name = server.deploy(Flow("hidden").add("done", "end"))

    changed = server.cluster.cli("deployments", "set", name, "--expose", "--json", env={"FLOWYARD_TOKEN": token})

    assert json.loads(changed.stdout)["exposed"]


async def test_the_bridge_tells_of_a_server_that_does_not_answer():
    async with httpx2.AsyncClient(trust_env=False) as http:
        with pytest.raises(MCPError, match="No answer from Flowyard at"):
            await Bridge(f"http://127.0.0.1:{free_port()}", http)._ask(Client.list_tools)


def test_the_bridge_says_plainly_what_is_wrong_with_its_token(server):
    refused = server.cluster.cli("mcp", check=False, env={"FLOWYARD_TOKEN": "wrong"})

    assert (refused.returncode, refused.stdout, "unknown, expired or revoked" in refused.stderr) == (1, "", True)


# The others need sessions, a capability that is not declared, or content that only the suite's example server has.
SCENARIOS = """server-initialize ping tools-list tools-call-simple-text tools-call-error tools-call-with-progress
json-schema-2020-12 resources-list prompts-list prompts-get-simple dns-rebinding-protection""".split()  # noqa: SIM905
PERSON = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": {"type": "object", "properties": {"city": {"type": "string"}}}},
    "properties": {"name": {"type": "string"}, "address": {"$ref": "#/$defs/address"}},
    "additionalProperties": False,
}


def test_the_conformance_suites_server_scenarios_pass(server, token, tmp_path):
    exposed(server, Flow("test_simple_text").add("done", "end", input="Some text"))
    exposed(server, Flow("test_error_handling").add("fail", "end", input=expr("1 / 0")))
    exposed(server, Flow("json_schema_2020_12_tool", inputSchema=PERSON).add("done", "end"))
    exposed(server, Flow("test_tool_with_progress").add("done", "end"))
    ok(server.api.post("/workflows", json={"source": json.dumps(retrying("test_simple_prompt"))}))

    suite = ["node", "--require", HERE / "with_token.cjs", SUITE, "server", "--suite", "all"]
    command, environment = [*suite, "--url", f"{server.cluster.url}/mcp"], os.environ | {"FLOWYARD_TOKEN": token}

    printed = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True).stdout

    assert set(SCENARIOS) <= set(re.findall(r"(\S+): [1-9]\d* passed, 0 failed", printed)), printed
