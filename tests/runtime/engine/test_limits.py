"""A run that outgrows a limit fails at that step, and does not go on to fill the worker's memory."""

import pytest

from runtime.nodes.map import MAX_ITEMS
from tests.support.checking import graph
from tests.support.engine import played

FIVE_MB = {"expr": "'x' * 5000000"}


def started(run, node):
    return sum(event["type"] == "step.started" and event["node"] == node for event in run.events)


def looping(reducer, value):
    body = graph({"a": {"write": {"k": value}}})
    loop = {"type": "loop", "body": body, "while": True, "maxIterations": 10}
    return graph({"l": loop, "z": {}}, "l:done>z l:exhausted>z") | {
        "stateSchema": {"properties": {"k": {"reducer": reducer}}}
    }


async def test_a_map_of_too_many_items_starts_none():
    many = {"type": "map", "items": {"expr": "input"}, "body": graph({"a": {}})}

    run = await played(graph({"m": many}), input=[0] * (MAX_ITEMS + 1))

    assert (run.error["code"], started(run, "a")) == ("invalid-input", 0)
    assert "at most 100,000" in run.error["message"]


@pytest.mark.parametrize("item", [{"type": "end", "input": FIVE_MB}, {"write": {"k": FIVE_MB}}])
async def test_a_map_stops_as_soon_as_its_items_have_given_too_much(item):
    many = {"type": "map", "items": [0] * 50, "concurrency": 1, "body": graph({"a": item})}

    run = await played(graph({"m": many}) | {"stateSchema": {"properties": {"k": {"reducer": "append"}}}})

    assert (run.error["code"], started(run, "a")) == ("invalid-output", 4)


@pytest.mark.parametrize(("reducer", "value", "writes"), [("append", FIVE_MB, 4), ("add", 1e308, 2)])
async def test_a_state_key_cannot_outgrow_one_value(reducer, value, writes):
    run = await played(looping(reducer, value))

    assert (run.error["code"], started(run, "a")) == ("invalid-output", writes)


@pytest.mark.parametrize(("reducer", "value"), [("merge_object", {"same": FIVE_MB}), ("set_union", [FIVE_MB])])
async def test_a_write_that_adds_nothing_to_a_key_takes_no_room(reducer, value):
    assert (await played(looping(reducer, value))).error is None


async def test_a_steps_output_is_refused_before_it_is_built():
    run = await played(graph({"a": {"input": {"expr": "[input] * 1000000"}}}), input="x" * 1_000_000)

    assert "larger than 16 MB" in run.error["message"]
