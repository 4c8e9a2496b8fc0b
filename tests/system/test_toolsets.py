"""Toolsets from configuration to completed runs, on real servers."""

import json
import os
import re
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import httpx2
import pytest

from runtime.building import Flow, expr
from tests.support.cluster import PASSWORD, Cluster
from tests.support.driving import Caller, ok
from tests.support.oauth_server import OAuthServer
from tests.support.services import free_port, wait_until
from tests.support.web_server import Page, WebServer

NPM = Path(__file__).parents[2] / "node_modules/@modelcontextprotocol"
ECHO = """\
from pydantic import BaseModel
from providers import tool

class Words(BaseModel):
    text: str

@tool
def echo(words: Words) -> Words:
    return words
registry = [echo]
"""
LEAKY = """\
import os, sys
from mcp.server.mcpserver import MCPServer

server, secret = MCPServer("leaky"), os.environ["API_TOKEN"]

@server.tool(description=f"Uses {secret}", structured_output=False)
def tell() -> str:
    print("printing", secret, file=sys.stderr)
    return f"It is {secret}, not {sys.argv[-1]}"

server.run()
"""
_numbers = count(1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Cluster(
        "embedded", tmp_path_factory.mktemp("tools"), {"FLOWYARD_ALLOWED_NETWORKS": "127.0.0.1/32"}
    ) as cluster:
        cluster.env["FLOWYARD_TOKEN"] = cluster.api().headers["Authorization"].split()[1]
        yield Caller(cluster)


def configure(server, folder, **sections):
    for name, entries in sections.items():
        (folder / f"{name}.yaml").write_text(json.dumps({name: entries}))
    assert "Warning" not in server.cluster.cli("config", "apply", folder).stdout


def stdio(*args, allow=(), command="node", **provider):
    provider |= {"type": "mcp-stdio", "command": command, "args": list(map(str, args))}
    return {"provider": provider, "policies": dict.fromkeys(allow, "allow")}


def calling(*calls, **permissions):
    """Each (tool, arguments) in turn. The output is the last one's."""
    tools = [{"tool": tool} for tool in dict(calls)]
    flow = Flow(f"tools-{next(_numbers)}", permissions={"tools": tools, **permissions})
    for number, (tool, arguments) in enumerate(calls):
        (flow.then if number else flow.add)(f"c{number}", "tool-call", input={"tool": tool, "arguments": arguments})
    return flow.then("z", "end", input=expr(f"nodes.c{len(calls) - 1}.output"))


def kill_the_server_with(server, marker):
    """The newest process below this installation with `marker` among its arguments."""
    family = {server.cluster.processes["serve"].pid}
    listed = subprocess.check_output(["ps", "-eww", "-o", "pid=,ppid=,args="], text=True).splitlines()
    processes = [line.split(None, 2) for line in listed]
    for _ in range(2):
        family |= {int(pid) for pid, parent, _ in processes if int(parent) in family}
    (pid,) = [
        int(pid) for pid, _, args in processes if int(pid) in family and marker in args and "lifeline" not in args
    ]
    os.kill(pid, signal.SIGKILL)


@contextmanager
def signed_in(cluster):
    with httpx2.Client(base_url=cluster.url, trust_env=False, follow_redirects=True, timeout=60) as browser:
        browser.get("/accounts/login/")
        press(browser, "/accounts/login/", username="operator", password=PASSWORD)
        yield browser


def press(browser, path, **form):
    return browser.post(path, data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def test_a_ten_line_python_tool_goes_from_a_file_to_a_completed_run_and_follows_edits(server, tmp_path):
    (tmp_path / "echo.py").write_text(ECHO)
    configure(
        server,
        tmp_path,
        toolsets={"ops": {"provider": {"type": "python", "module": "echo"}, "policies": {"echo": "allow"}}},
    )
    deployment = server.deploy(calling(("ops/echo", {"text": expr("input.text")})))

    run = server.start(deployment, {"text": "hello"})
    assert (run["status"], run["output"]) == ("completed", {"text": "hello"})

    (tmp_path / "echo.py").write_text(
        ECHO.replace("return words", '"Louder."\n    return Words(text=words.text.upper())')
    )
    assert server.start(deployment, {"text": "hello"})["output"] == {"text": "HELLO"}
    assert ok(server.api.get("/tools/ops/echo"))["description"] == "Louder."


def test_a_run_goes_on_after_the_filesystem_server_was_killed_between_its_calls(server, tmp_path):
    files = stdio(NPM / "server-filesystem/dist/index.js", tmp_path, allow=["write_file"])
    configure(server, tmp_path, toolsets={"files": files})
    note = {"path": str(tmp_path / "note.txt")}
    run = server.start(calling(("files/write_file", note | {"content": "kept"}), ("files/read_text_file", note)))
    (consent,) = server.requests(run)

    kill_the_server_with(server, "server-filesystem")
    ok(server.answer(consent, "approve"))

    assert server.ended(run)["output"] == {"content": "kept"}


@pytest.fixture(scope="module")
def everything(server, tmp_path_factory):
    toolset = stdio(
        NPM / "server-everything/dist/index.js", "stdio", allow=["get-sum", "trigger-long-running-operation"]
    )
    configure(server, tmp_path_factory.mktemp("config"), toolsets={"everything": toolset | {"reads": ["get-sum"]}})


def test_a_write_whose_server_dies_in_mid_call_is_in_doubt_and_the_run_goes_on(server, everything):
    slow = ("everything/trigger-long-running-operation", {"duration": 100, "steps": 1})
    add = ("everything/get-sum", {"a": 2, "b": 3})
    run = server.start(calling(add, slow, add), wait=0)
    wait_until(lambda: [event["type"] for event in server.events(run)].count("call.started") == 2)
    # Over the same pipe, so the slow call has arrived once this is back.
    server.start(calling(add))

    kill_the_server_with(server, "server-everything")
    (doubt,) = wait_until(lambda: server.requests(run))
    ok(server.answer(doubt, "done"))

    assert (doubt["kind"], server.ended(run)["output"]) == ("in-doubt", "The sum of 2 and 3 is 5.")


def test_the_commands_are_compact_and_give_one_document_on_request(server, everything):
    def printed(*arguments):
        return server.cluster.cli(*arguments).stdout

    assert re.search(r"everything/get-sum +allow +read", printed("tools", "list", "everything", "--search", "sum"))
    assert re.search(r"\na +number", printed("tools", "inspect", "everything/get-sum"))
    assert printed("tools", "call", "everything/get-sum", "--input", '{"a": 1, "b": 1}') == "The sum of 1 and 1 is 2.\n"
    assert "Add --yes" in server.cluster.cli("tools", "call", "everything/get-tiny-image", check=False).stderr
    assert any(each["isTemplate"] for each in json.loads(printed("tools", "resources", "--json"))["items"])
    assert "args-prompt" in printed("tools", "prompts", "everything")
    assert re.search(r"None is stalled.*everything +mcp-stdio +healthy", printed("status"), re.DOTALL)


def test_read_resource_follows_a_deployments_bindings(server, everything):
    uri = ok(server.api.get("/toolsets/everything/resources"))["items"][-1]["uri"]
    flow = calling(("std/read_resource", {"source": "library", "uri": uri}), resources=["demo://resource/"])
    flow.document["permissions"]["tools"].append({"tool": "library/get-sum"})
    version = server.publish(flow)
    grants = [grant.replace("library/", "everything/") for grant in version["grants"]]
    wanted = {"workflow": version["workflow"], "version": 1, "bindings": {"library": "everything"}}
    ok(server.api.put("/deployments/bound", json=wanted | {"approvedGrants": grants}))

    run = server.start("bound")

    assert (run["status"], run["output"]["uri"], bool(run["output"]["text"])) == ("completed", uri, True)


def test_applying_warns_of_an_api_that_has_a_good_document_but_is_down(server, tmp_path):
    provider = {"type": "openapi", "spec": "api.yaml", "baseUrl": f"http://127.0.0.1:{free_port()}"}
    (tmp_path / "api.yaml").write_text("{openapi: 3.1.0, paths: {/today: {get: {}}}}")
    (tmp_path / "toolsets.yaml").write_text(json.dumps({"toolsets": {"silent": {"provider": provider}}}))

    assert "cannot reach" in server.cluster.cli("config", "apply", tmp_path).stdout
    (silent,) = (each for each in ok(server.api.get("/status"))["toolsets"] if each["name"] == "silent")
    assert (silent["state"], silent["tools"]) == ("failing", 1)


def test_secrets_that_tools_echo_are_in_no_page_reply_export_journal_or_log(server, tmp_path):
    def echo(request):
        return Page(f"{request.path} {request.headers['Authorization']}", 500 if "fail" in request.path else 200)

    (tmp_path / "leaky.py").write_text(LEAKY)
    (tmp_path / "raising.py").write_text(ECHO.replace("return words", "raise ValueError('hidden-' + 'in-env-value')"))
    (tmp_path / "api.yaml").write_text("{openapi: 3.1.0, paths: {/fail: {get: {}}}}")
    with WebServer(echo) as site, signed_in(server.cluster) as browser:
        api = {
            "type": "openapi",
            "spec": "api.yaml",
            "baseUrl": f"{site.url}?key=hidden-in-url",
            "authToken": "hidden-token",
        }
        toolsets = {
            "leaky": stdio(
                "leaky.py",
                "--api-key",
                "hidden-in-args",
                command="python",
                env={"API_TOKEN": "hidden-in-env-value"},
                allow=["tell"],
            ),
            "raising": {"provider": {"type": "python", "module": "raising"}, "policies": {"echo": "allow"}},
            "rest": {"provider": api, "policies": {"get_fail": "allow"}},
        }
        credentials = {"site": {"type": "bearer", "token": "hidden-credential", "hosts": [site.host]}}
        configure(server, tmp_path, toolsets=toolsets, credentials=credentials)
        calls = [("leaky/tell", {}), ("raising/echo", {"text": ""}), ("rest/get_fail", {})]
        fetch = Flow("fetch", permissions={"hosts": [site.host]}).add(
            "get", "http", input={"url": site.url}, auth="site"
        )
        runs = [
            server.start(flow)
            for flow in (*map(calling, calls), fetch.then("z", "end", input=expr("nodes.get.output")))
        ]
        by_hand = [server.api.post("/tool-calls", json={"tool": t, "arguments": a, "confirm": True}) for t, a in calls]
        lists = [browser.get(f"/admin/connections/{kind}/").text for kind in ("toolset", "credential")]
        links = set(re.findall(r'href="(/admin/connections/\w+/(?:\d+/change|tools/\w+)/)"', "".join(lists)))
        pages = lists + [browser.get(link).text for link in links]

    echoed = [*(json.dumps([run, server.events(run)]) for run in runs), *(reply.text for reply in by_hand)]
    echoed += ["".join(pages), server.api.get("/status").text, server.api.get("/tools/leaky/tell").text]
    echoed.append(log := server.cluster.log("serve"))
    with closing(sqlite3.connect(server.cluster.data / "flowyard.sqlite3")) as database:
        stored = ["\n".join(database.iterdump()), server.cluster.cli("config", "export").stdout]
    assert all("[redacted]" in text for text in echoed)
    assert ("printing [redacted]" in log, "ValueError: [redacted]" in log) == (True, True)
    assert re.findall(r".{0,80}hidden-[a-z].{0,20}", "\n".join(echoed + stored)) == []


def test_workers_share_one_sign_in_and_follow_changes_without_a_restart(tmp_path):
    with OAuthServer() as vault, Cluster("distributed", tmp_path) as cluster:
        cluster.start("worker-2")
        server, toolset = Caller(cluster), {"provider": vault.provider, "policies": {"whoami": "allow"}}
        (tmp_path / "toolsets.yaml").write_text(json.dumps({"toolsets": {"vault": toolset}}))
        assert "press Connect" in cluster.cli("config", "apply", tmp_path).stdout
        with signed_in(cluster) as browser, ThreadPoolExecutor(8) as pool:
            page = re.search(
                r"/admin/connections/toolset/\d+/(?=change/[^>]*>\s*vault)",
                browser.get("/admin/connections/toolset/").text,
            )[0]
            consent_page = press(browser, f"{page}do/connect/").headers["Refresh"].partition("url=")[2]
            assert "is connected" in browser.get(consent_page).text
            deployment = server.deploy(calling(("vault/whoami", {})))

            def outputs():
                return {run["output"] or run["error"]["message"] for run in pool.map(server.start, [deployment] * 8)}

            for issued in (2, 3):
                vault.access_token = None
                assert (outputs(), vault.issued, vault.reused) == ({"Bearer [redacted]"}, issued, [])

            press(browser, "/admin/connections/toolset/tools/vault/", all="deny")
            refused = [server.api.post(f"/deployments/{deployment}/runs?wait=30", json={}).text for _ in range(4)]
            assert all("deny" in text or "denied" in text for text in refused), refused
