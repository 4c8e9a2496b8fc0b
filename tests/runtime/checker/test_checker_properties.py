"""The checker against garbage, and against what really happens when a workflow runs."""

import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runtime.checker import check
from runtime.checker.codes import CODES
from runtime.errors import StepError
from runtime.language.loader import read_document, to_workflow
from runtime.language.problems import InvalidWorkflow
from runtime.language.values import compile_value
from tests.runtime.engine.graphs import generated_workflow
from tests.support.checking import document, problems
from tests.support.engine import played
from tests.support.garbage import NAMES, damaged, data, expressions, seeded

EXAMPLE = read_document(Path(__file__).parents[3] / "examples" / "schedule-meeting.yaml").data
workflows = st.integers(0, 200).map(generated_workflow) | st.just(EXAMPLE)


@seeded(300)
@given(damaged(workflows) | data)
def test_any_document_gets_problems_and_one_with_no_error_loads(written):
    found = check(written)
    assert all(problem.code in CODES and problem.message and problem.fix for problem in found)
    try:
        to_workflow(written)
    except InvalidWorkflow as refusal:
        unloadable = refusal.problems
    else:
        unloadable = []
    assert set(unloadable) <= set(found)


def schema_of(value):
    if isinstance(value, dict):
        properties = {key: schema_of(item) for key, item in value.items()}
        return {"type": "object", "additionalProperties": False, "required": list(value), "properties": properties}
    if isinstance(value, list):
        return {"type": "array", **({"items": {"anyOf": list(map(schema_of, value))}} if value else {})}
    return {"type": {str: "string", bool: "boolean", type(None): "null"}.get(type(value), "number")}


@seeded(600)
@given(expressions)
def test_an_expression_that_works_is_no_error_and_has_the_type_that_was_inferred(source):
    try:
        result = compile_value({"expr": source})(NAMES)
    except StepError:
        return
    node = {"input": {"expr": source}, "outputSchema": {"type": schema_of(result)["type"]}}
    found = problems({"a": node}, inputSchema=schema_of(NAMES["input"]))
    # What is wrong for every item of a list is an error, even though an empty list gets by.
    assert not [each for each in found if each.severity == "error" and result not in ([], {}, "", 0)]


def branching_workflow(seed):
    """Forks, joins and choices made by the input. Some nodes write, end, or read another node."""
    chance = random.Random(seed)
    kinds = [chance.choice(["set", "set", "set", "join", "condition"]) for _ in range(chance.randint(3, 7))]
    kinds = ["set", *kinds, *["end"] * chance.randint(0, 2)]
    nodes, links = {}, []
    for at, kind in enumerate(kinds):
        nodes[f"n{at}"] = {"type": kind} | ({"when": {"expr": f"input[{at % 3}]"}} if kind == "condition" else {})
        if kind == "set" and at and chance.random() < 0.3:
            nodes[f"n{at}"] |= chance.choice(
                [{"write": {"k": at}}, {"input": {"expr": f"nodes.n{chance.randrange(at)}"}}]
            )
        for route in {"condition": [":true", ":false"], "end": []}.get(kind, [""]):
            later = range(at + 1, len(kinds))
            links += [f"n{at}{route}>n{to}" for to in chance.sample(later, min(len(later), chance.choice([1, 1, 2])))]
    return document(nodes, " ".join(links), stateSchema={"properties": {"k": {}}})


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
async def test_the_engine_bears_out_what_the_checker_says_of_branches(first_seed):
    for seed in range(first_seed, first_seed + 100):
        written = branching_workflow(seed)
        found = check(written)
        runs = [await played(written, input=[bool(bits & 1), bool(bits & 2), bool(bits & 4)]) for bits in range(8)]
        failures = {run.error["code"] for run in runs if run.error}
        if not any(problem.code in ("not-upstream", "maybe-undefined") for problem in found):
            assert "expression" not in failures, seed
        is_decided_by_no_choice = not any(node["type"] == "condition" for node in written["nodes"])
        if is_decided_by_no_choice:
            clashes = {each.code for each in found if each.severity == "error"} & {"state-conflict", "multiple-ends"}
            assert failures if clashes else failures <= {"expression"}, seed
