import pytest

from editor.versions.contracts import breaking_changes

TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def record(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def contract(input=None, output=None, outcomes=()):
    return {"input": input, "output": output, "outcomes": list(outcomes)}


@pytest.mark.parametrize(
    ("then", "now", "change"),
    [
        (record(a=TEXT), record("b", a=TEXT, b=TEXT), "arguments.b is now required"),
        (record(a=TEXT), record(b=TEXT), "arguments.a is gone"),
        (record(a=TEXT), record(a=NUMBER), "arguments.a must now be a number"),
        (record(a=NUMBER), record(a={"type": "integer"}), "arguments.a now has the rule type: integer"),
        (record(a={"enum": ["x", "y"]}), record(a={"enum": ["x"]}), 'arguments.a must now be one of "x"'),
        (
            record(a=NUMBER | {"maximum": 9}),
            record(a=NUMBER | {"maximum": 5}),
            "arguments.a now has the rule maximum: 5",
        ),
        (
            record(a={"type": "array", "items": {"$ref": "#/$defs/A"}}) | {"$defs": {"A": record(n=TEXT)}},
            record(a={"type": "array", "items": {"$ref": "#/$defs/B"}}) | {"$defs": {"B": record("n", n=TEXT)}},
            "arguments.a[].n is now required",
        ),
    ],
)
def test_a_tool_that_takes_less_has_drifted(then, now, change):
    assert breaking_changes(contract(then), contract(now)) == [change]


@pytest.mark.parametrize(
    ("now", "change"),
    [
        (record(), "output.a is gone"),
        (record(a=TEXT), "output.a may now be absent"),
        (record("a", a={"type": ["string", "null"]}), "output.a may now be text or null"),
        (None, "output may now be anything"),
    ],
)
def test_a_tool_that_gives_something_else_has_drifted(now, change):
    assert breaking_changes(contract(output=record("a", a=TEXT)), contract(output=now)) == [change]


def test_a_new_outcome_is_drift_since_no_route_is_connected_to_it():
    assert breaking_changes(contract(outcomes=["paid"]), contract(outcomes=["paid", "held"])) != []
    assert breaking_changes(contract(outcomes=["paid", "held"]), contract(outcomes=["paid"])) == []


def test_taking_more_giving_more_and_new_wording_all_still_fit():
    then = contract(record("a", a=NUMBER | {"maximum": 5}), record("x", x=TEXT))
    wider = record(a={"type": ["number", "null"], "maximum": 9, "description": "New words."}, b=TEXT)

    assert breaking_changes(then, contract(wider, record("x", "y", x={"enum": ["on"]}, y=TEXT))) == []
