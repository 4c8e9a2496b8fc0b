import asyncio
import json
import os
import signal
import sys
from pathlib import Path

import pytest

from providers.config.entries import Config
from tests.providers.helpers import SECRET, caller, failure, is_running, output_of, outside, until

SERVER = str(Path(__file__).with_name("sample_server.py"))


def sample(policies=None, **provider):
    provider = {"type": "mcp-stdio", "command": "python", "args": [SERVER]} | provider
    return {"sample": {"provider": provider, "policies": policies or {}}}


async def pid_of(tools):
    return (await output_of(tools, "sample/about"))["pid"]


async def test_results_are_structured_or_text_and_errors_fail(connect):
    tools = outside(connect(toolsets=sample())).tools

    about = await tools.call("sample/about", {}, caller("key-1"))
    refusal = await failure(output_of(tools, "sample/refuse"))

    assert about.output["key"] == "key-1"
    assert await output_of(tools, "sample/echo", text='{"stays": "text"}') == '{"stays": "text"}'
    assert (refusal.code, refusal.in_doubt) == ("tool", False)
    assert "Out of stock" in refusal.message


async def test_only_the_operator_makes_a_tool_a_read(connect):
    toolsets = sample({"echo": "allow"})
    toolsets["sample"] |= {"reads": ["echo"], "idempotent": ["refuse"], "approvers": ["admin"]}
    tools = outside(connect(toolsets=toolsets)).tools

    hinted, echo, refuse = [await tools.describe(f"sample/{name}") for name in ("about", "echo", "refuse")]

    assert (hinted.name, hinted.policy, hinted.effect) == ("sample/about", "ask", "write")
    assert (echo.policy, echo.effect, echo.approvers) == ("allow", "read", ("admin",))
    assert (echo.input_schema["required"], refuse.effect) == (["text"], "idempotent")
    assert await tools.describe("sample/absent") is await tools.describe("absent/echo") is None


async def test_a_child_gets_our_python_its_folder_and_only_its_own_variables(connect, tmp_path, monkeypatch):
    monkeypatch.setenv("FLOWYARD_SECRET_KEY", "ours alone")
    monkeypatch.setenv("SHOP", SECRET)
    toolsets = sample(cwd=str(tmp_path), env={"SHOP_TOKEN": "${SHOP}", "MODE": "testing-mode"})

    about = await output_of(outside(connect(toolsets=toolsets)).tools, "sample/about")

    assert (about["prefix"], about["cwd"]) == (sys.prefix, str(tmp_path))
    assert (about["env"]["SHOP_TOKEN"], about["env"]["MODE"]) == ("[redacted]", "testing-mode")
    assert not {"FLOWYARD_SECRET_KEY", "SHOP"} & set(about["env"])


async def test_calls_share_one_process_which_survives_cancelled_and_unsendable_calls_and_ends_on_closing(
    connect, tmp_path
):
    connections = connect(toolsets=sample())
    tools = outside(connections).tools
    (pid,) = set(await asyncio.gather(*(pid_of(tools) for _ in range(20))))

    slow = asyncio.create_task(output_of(tools, "sample/wait_for", folder=str(tmp_path)))
    await until((tmp_path / "started").exists)
    slow.cancel()
    assert not (await failure(output_of(tools, "sample/echo", text="\ud800"))).in_doubt
    assert await pid_of(tools) == pid

    await connections.aclose()
    assert not is_running(pid)


async def test_death_during_a_call_is_in_doubt_and_death_between_calls_costs_nothing(connect):
    tools = outside(connect(toolsets=sample())).tools
    assert (await failure(output_of(tools, "sample/crash"))).in_doubt

    second = await pid_of(tools)
    os.kill(second, signal.SIGKILL)
    await until(lambda: not is_running(second))
    await asyncio.sleep(0.05)  # A few turns of the loop, to read the end of the pipe.

    assert await pid_of(tools) != second


async def test_a_new_policy_keeps_the_session_and_a_new_command_lets_calls_finish(connect, tmp_path):
    connections = connect(toolsets=sample())
    tools = outside(connections).tools
    first = await pid_of(tools)

    connections.reconfigure(Config(toolsets=sample({"echo": "deny"})))
    assert (await tools.describe("sample/echo")).policy == "deny"
    assert "policy is deny" in (await failure(output_of(tools, "sample/echo", text="a"))).message
    assert await pid_of(tools) == first

    slow = asyncio.create_task(output_of(tools, "sample/wait_for", folder=str(tmp_path)))
    await until((tmp_path / "started").exists)
    connections.reconfigure(Config(toolsets=sample(env={"NEW": "1"})))
    assert await pid_of(tools) != first
    (tmp_path / "go").touch()
    assert await slow == "done"
    await until(lambda: not is_running(first))


@pytest.mark.parametrize(
    ("provider", "cause"),
    [
        ({"command": "flowyard-no-such-program"}, "no such program"),
        ({"args": ["-c", "raise SystemExit(3)"]}, "could not start python"),
        ({"cwd": "/flowyard-no-such-folder"}, "/flowyard-no-such-folder"),
        ({"env": {"A": "${FLOWYARD_TEST_UNSET}"}}, "FLOWYARD_TEST_UNSET"),
    ],
)
async def test_a_server_that_cannot_start_fails_clearly_and_without_doubt(connect, provider, cause):
    tools = outside(connect(toolsets=sample(**provider))).tools

    for attempt in (output_of(tools, "sample/about"), tools.describe("sample/about")):
        error = await failure(attempt)
        assert cause in error.message
        assert not error.in_doubt


STUBBORN = """
import os, signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
with open("pids.new", "w") as out:
    print(os.getpid(), helper.pid, file=out)
os.rename("pids.new", "pids")
time.sleep(100)
"""
PARENT = """
import asyncio, sys
from providers.config.entries import Config
from providers.connections import Connections
asyncio.run(Connections(Config.model_validate_json(sys.argv[1])).list_tools("sample"))
"""


async def test_a_stubborn_server_and_its_children_do_not_outlive_a_killed_parent(tmp_path):
    config = json.dumps({"toolsets": sample(args=["-c", STUBBORN], cwd=str(tmp_path))})
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", PARENT, config)
    await until((tmp_path / "pids").exists)
    pids = (tmp_path / "pids").read_text().split()
    assert all(map(is_running, pids))

    parent.kill()
    await parent.wait()

    await until(lambda: not any(map(is_running, pids)))


async def test_resources_are_read_only_under_a_prefix_and_up_to_a_size(connect):
    tools = outside(connect(toolsets=sample())).tools

    def read(uri):
        return tools.call("std/read_resource", {"source": "sample", "uri": uri}, caller(resources=["notes://team/"]))

    assert (await read("notes://team/a")).output == {
        "uri": "notes://team/a",
        "mimeType": "text/markdown",
        "text": "# a",
    }
    assert "permissions.resources" in (await failure(read("notes://board/a"))).message
    assert "over 1,000,000 bytes" in (await failure(read("notes://team/huge"))).message
