import pytest

from runtime.building import Flow, expr
from tests.support.engine import played


def flow_with(**key):
    return Flow("f", stateSchema={"properties": {"key": key}})


@pytest.mark.parametrize(
    ("reducer", "first", "second", "merged"),
    [
        ("replace", 1, 2, 2),
        ("append", [1], 2, [[1], 2]),
        ("extend", [1], [2, 3], [1, 2, 3]),
        ("add", 1, 2.5, 3.5),
        ("max", -3, -5, -3),
        ("merge_object", {"a": {"x": 1}, "b": 1}, {"a": {"y": 2}}, {"a": {"y": 2}, "b": 1}),
        ("set_union", ["b", 1, "b"], [True, "a", 1.0, "b"], ["b", 1, True, "a"]),
    ],
)
async def test_reducers(reducer, first, second, merged):
    flow = flow_with(reducer=reducer).add("a", "set", write={"key": first}).then("b", "set", write={"key": second})

    run = await played(flow.then("z", "end", input=expr("state.key")).document)

    assert repr(run.output) == repr(merged)


async def test_a_write_that_does_not_fit_its_reducer_fails():
    run = await played(flow_with(reducer="add").add("a", "set", write={"key": "1"}).document)

    assert run.error["code"] == "invalid-output"


async def test_all_values_of_a_write_are_computed_before_any_is_merged():
    flow = Flow("f", stateSchema={"properties": {"a": {"default": 1}, "b": {"default": 2}}})
    flow.add("swap", "set", write={"a": expr("state.b"), "b": expr("state.a")}).then("z", "end", input=expr("state"))

    assert (await played(flow.document)).output == {"a": 2, "b": 1}


async def test_appending_changes_neither_an_earlier_output_nor_the_default():
    flow = (
        flow_with(default=[], reducer="append")
        .add("a", "set", write={"key": 1})
        .then("b", "set", input=expr("state.key"))
    )
    flow.then("c", "set", write={"key": 2}).then("z", "end", input=expr("nodes.b.output"))

    assert (await played(flow.document)).output == [1]
    assert flow.document["stateSchema"]["properties"]["key"]["default"] == []


async def test_parallel_replacements_conflict_however_far_apart_in_time():
    flow = flow_with().add("fork", "set").then("left", "set", write={"key": 1})
    flow.add("right", "sleep", duration="1d", write={"key": 2}).connect("fork", "right")

    assert (await played(flow.document)).error["code"] == "state-conflict"


async def test_a_replacement_after_a_join_or_a_loop_is_no_conflict():
    body = Flow().add("inside", "set", write={"key": expr("iteration")})
    flow = (
        flow_with()
        .add("fork", "set")
        .then("again", "loop", while_=expr("iteration < 2"), body=body)
        .then("both", "join")
    )
    flow.connect("fork", "both").then("last", "set", write={"key": expr("state.key + 10")})

    assert (await played(flow.then("z", "end", input=expr("state.key")).document)).output == 12


@pytest.mark.parametrize(("items", "error"), [([1], None), ([1, 2], "state-conflict")])
async def test_two_map_items_may_not_replace_one_key(items, error):
    flow = flow_with().add("each", "map", items=items, body=Flow().add("put", "set", write={"key": expr("item")}))

    run = await played(flow.document)

    assert (run.error and run.error["code"]) == error


async def test_a_map_item_sees_the_state_at_the_start_and_its_own_writes():
    body = Flow().add("put", "set", write={"key": expr("item")}).then("saw", "end", input=expr("state.key"))
    flow = flow_with(default=["start"], reducer="append").add("each", "map", items=["a", "b"], concurrency=1, body=body)

    run = await played(flow.then("z", "end", input=[expr("nodes.each.output"), expr("state.key")]).document)

    assert run.output == [[["start", "a"], ["start", "b"]], ["start", "a", "b"]]


async def test_a_default_that_does_not_fit_its_reducer_fails_the_step_and_not_the_fold():
    run = await played(flow_with(reducer="max", default="2020").add("a", "set", write={"key": 5}).document)

    assert run.error["code"] == "invalid-output"


async def test_a_failed_maps_error_route_sees_the_writes_of_the_items_that_succeeded():
    body = Flow().add("divide", "set", input=expr("6 // item"), write={"key": expr("output")})
    flow = flow_with(reducer="append").add("each", "map", items=[3, 2, 0, 1], concurrency=1, body=body)

    run = await played(flow.then("z", "end", route="error", input=expr("[state.key, nodes.each.error.code]")).document)

    assert run.output == [[2, 3], "expression"]
