import asyncio

import pytest

from providers.config.entries import Config
from tests.providers.helpers import SECRET, caller, failure, output_of, outside

MODULE = '''
from __future__ import annotations
import datetime, threading
from pydantic import BaseModel
from providers import CallError, ToolContext, tool

everyone = threading.Barrier(50, timeout=60)

class Order(BaseModel):
    total: int = 0

class Receipt(BaseModel):
    note: str
    day: datetime.date = datetime.date(2027, 1, 4)

@tool(name="charge")
def charge_card(order: Order, caller: ToolContext) -> Receipt:
    """Charge an order."""
    return Receipt(note=f"{order.total} {caller.context['user']} {caller.idempotency_key}")

@tool(outcomes=["small", "large"])
async def weigh(order: Order) -> tuple[str, Receipt]:
    return {0: "none", 1: "small"}.get(order.total, "large"), Receipt(note=threading.current_thread().name)

@tool
def gather(order: Order) -> Receipt:
    return Receipt(note=str(everyone.wait()))

@tool
def fail(order: Order) -> Receipt:
    raise [KeyError("sku"), SystemExit(2), CallError("tool", "No answer from the bank", in_doubt=True)][order.total]

@tool
def garble(order: Order) -> Receipt:
    return object()

registry = [charge_card, weigh, gather, fail, garble]
'''


def toolset(folder, source=MODULE):
    folder.mkdir(exist_ok=True)
    (folder / "calendar.py").write_text(source)  # Named like a module of the standard library.
    return {"provider": {"type": "python", "path": str(folder), "module": "calendar"}}


@pytest.fixture
def tools(connect, tmp_path):
    return outside(connect(toolsets={"ops": toolset(tmp_path)})).tools


async def test_a_tool_is_described_by_its_models_and_docstring(tools):
    charge, weigh = await tools.describe("ops/charge"), await tools.describe("ops/weigh")

    assert (charge.description, charge.policy, charge.effect) == ("Charge an order.", "ask", "write")
    assert charge.input_schema["properties"]["total"]["type"] == "integer"
    assert (weigh.outcomes, weigh.output_schema) == (("small", "large"), charge.output_schema)


async def test_a_tool_gets_its_model_and_context_and_gives_json(tools):
    result = await tools.call("ops/charge", {"total": 5}, caller("key-1", user="clerk"))

    assert (result.output, result.outcome) == ({"note": "5 clerk key-1", "day": "2027-01-04"}, None)


async def test_an_async_tool_runs_on_the_loop_and_names_its_outcome(tools):
    result = await tools.call("ops/weigh", {"total": 9}, caller())

    assert (result.outcome, result.output["note"]) == ("large", "MainThread")


async def test_sync_tools_run_side_by_side(tools):
    outputs = await asyncio.gather(*(output_of(tools, "ops/gather") for _ in range(50)))

    assert len({output["note"] for output in outputs}) == 50


@pytest.mark.parametrize(
    ("name", "total", "expected", "in_doubt"),
    [
        ("fail", 0, "fail raised KeyError: 'sku'", False),
        ("fail", 1, "SystemExit", False),
        ("fail", 2, "No answer from the bank", True),
        ("fail", "many", "Bad arguments for fail: total", False),
        ("weigh", 0, "one of: small, large", True),
        ("garble", 0, "the type that it declares", True),
        ("absent", 0, 'no tool "absent"', False),
    ],
)
async def test_failures_are_tool_errors(tools, name, total, expected, in_doubt):
    error = await failure(output_of(tools, f"ops/{name}", total=total))

    assert (error.code, error.in_doubt) == ("tool", in_doubt)
    assert expected in error.message


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("registry =", "tools =", "registry = [my_tool]"),
        ("@tool\ndef gather", "def gather", "gather is not marked with @tool"),
        ("def gather(order: Order)", "def gather(order)", "gather must take a pydantic model"),
        ('name="charge"', 'name="fail"', "more than one tool is named fail"),
        ("import datetime,", "import flowyard_absent,", "ModuleNotFoundError"),
    ],
)
async def test_a_module_that_cannot_be_used_says_why(connect, tmp_path, old, new, expected):
    connections = connect(toolsets={"ops": toolset(tmp_path, MODULE.replace(old, new))})

    assert expected in (await failure(connections.list_tools("ops"))).message


async def test_modules_of_one_name_in_two_folders_stay_apart(connect, tmp_path):
    other = toolset(tmp_path / "b", MODULE.replace('"charge"', '"bill"'))
    connections = connect(toolsets={"a": toolset(tmp_path / "a"), "b": other})

    assert [(await connections.list_tools(name))[0].name for name in "ab"] == ["a/charge", "b/bill"]


async def test_a_disabled_toolset_has_no_tools_and_refuses_calls(connect, tmp_path):
    connections = connect(toolsets={"ops": toolset(tmp_path)})
    tools = outside(connections).tools
    assert await tools.describe("ops/weigh")

    connections.reconfigure(Config(toolsets={"ops": toolset(tmp_path) | {"enabled": False}}))

    assert await tools.describe("ops/weigh") is None
    assert "disabled" in (await failure(output_of(tools, "ops/weigh", total=1))).message


NOISY = """
import sys
from pydantic import BaseModel
from providers import tool

print("Loading")

class Words(BaseModel):
    text: str

@tool
def say(words: Words) -> None:
    print(words.text[:5], words.text[5:], sep="")

@tool
async def complain(words: Words) -> None:
    print(words.text, file=sys.stderr)

registry = [say, complain]
"""


async def test_what_a_tool_prints_is_redacted_and_kept_off_standard_output(connect, tmp_path, capfd):
    credentials = {"shop": {"type": "bearer", "token": SECRET, "hosts": ["shop.example.com"]}}
    tools = outside(connect(toolsets={"ops": toolset(tmp_path, NOISY)}, credentials=credentials)).tools

    for name in ("ops/say", "ops/complain"):
        await tools.call(name, {"text": SECRET}, caller())
    print("The result")

    assert capfd.readouterr() == ("The result\n", "Loading\n[redacted]\n[redacted]\n")
