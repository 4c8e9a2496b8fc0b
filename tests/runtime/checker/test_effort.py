"""What a document may cost to check. Times are in benchmarks/extreme_documents.py."""

from itertools import count

import pytest

from runtime.checker import allowance, check
from runtime.language.expressions.extent import MAX_TOKENS
from tests.support.checking import codes, problems
from tests.support.triggers import example

EXAMPLE = example("schedule-meeting")
SIGNS = "1+" * 2500


@pytest.mark.parametrize("value", [{"expr": SIGNS}, {"template": f"{{{{ {SIGNS}"}, {"template": "{{a}}" * 1000}])
def test_too_much_expression_is_refused_before_any_is_parsed(value):
    (problem,) = problems({"a": {"input": [value] * (MAX_TOKENS // 5000 + 1)}})

    assert "more than 120,000 words and signs" in problem.message


def test_prose_and_literals_are_not_counted_as_expression():
    prose, literal = {"template": "{{ input }}" + " a" * 90_000}, {"literal": [{"expr": SIGNS}] * 30}

    assert codes({"a": {"input": [prose, prose, literal]}}) == []


@pytest.mark.parametrize("schemas", [1, 2])
def test_short_patterns_cannot_compile_to_gigabytes(schemas):
    names = {"anyOf": [{"pattern": r"\p{L}{100}"}] * (30 // schemas)}

    (problem,) = problems({"a": {"outputSchema": names}}, inputSchema=names | {"title": "Other"} if schemas > 1 else {})

    assert "would compile to more than 256 MiB" in problem.message
    assert "maxLength" in problem.fix


def test_hundreds_of_everyday_patterns_are_fine():
    patterns = [r"^[\w.+-]+@[\w-]+\.[\w.]{2,20}$", r"^(?=.*\d)(?!.*\s).{8,64}$", r"^\p{L}+$"] * 100

    assert codes({"a": {}}, inputSchema={"anyOf": [{"pattern": pattern} for pattern in patterns]}) == []


def test_a_check_that_runs_out_of_time_at_any_point_says_so_and_passes_nothing(monkeypatch):
    for looks in count(1):
        clock = iter([0] * looks)
        monkeypatch.setattr(allowance, "thread_time", lambda clock=clock: next(clock, 100))
        errors = [problem.message for problem in check(EXAMPLE) if problem.severity == "error"]
        if not errors:
            break
        assert any("takes more than 5 s to check" in message for message in errors)

    assert looks > 2 * len(EXAMPLE["nodes"])
