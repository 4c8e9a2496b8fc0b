import json
from pathlib import Path

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runtime.checker import check
from runtime.files import Family, read_source
from runtime.language.schemas import Schema
from runtime.language.yaml_text import parse_yaml
from runtime.playbooks.outline import END, links_of
from runtime.playbooks.walking import MAX_TURNS, Course, Turn
from runtime.testing.files import run_test_file
from tests.support.garbage import seeded
from tests.support.playbooks import EXAMPLE, code, conditional, playbook, retrying, text

DOCS = Path(__file__).parents[3] / "docs"


def ways(*steps):
    return {(link.source, link.route): link.target for link in links_of(playbook(*steps))}


def test_steps_chain_in_order_and_a_false_conditional_skips_one():
    assert ways(conditional("a"), text("b"), code("c")) == {
        ("a", "true"): "b",
        ("a", "false"): "c",
        ("b", "next"): "c",
        ("c", "next"): END,
    }


def test_named_targets_win_and_null_names_none():
    found = ways(conditional("a", onTrue="c", onFalse="b"), text("b", next=END), text("c", next=None), text("end"))
    assert list(found.values()) == ["c", "b", END, "end", END]


def test_the_example_has_no_problems_and_fits_the_published_schema():
    schema = Schema(json.loads((DOCS / "playbook.schema.json").read_text()))
    document = parse_yaml(EXAMPLE.read_bytes()).data

    assert check(document) == []
    assert schema.error(document) is None
    assert schema.error(playbook(text("a", onTrue="a")))


@pytest.mark.parametrize(
    ("steps", "found", "path"),
    [
        ([], "error invalid-field", ("steps",)),
        ([text(f"s{n}") for n in range(1001)], "error invalid-field", ("steps",)),
        (["Just do it"], "error invalid-field", ("steps", 0)),
        ([{"id": "a", "type": "text"}], "error invalid-field", ("steps", 0, "content")),
        ([code("a", " \n")], "error invalid-field", ("steps", 0, "content")),
        ([text("a", type="approval")], "error unknown-type", ("steps", 0, "type")),
        ([text("a", onTrue="a")], "error unknown-field", ("steps", 0, "onTrue")),
        ([text("a"), text("a")], "error duplicate-id", ("steps", 1, "id")),
        ([text("a", next="nowhere")], "error unknown-node", ("steps", 0, "next")),
        ([text("a"), text("b"), text("c", next="b")], "error no-exit", ("steps", 2, "next")),
        ([text("a", next=END), text("b")], "warning unreachable", ("steps", 1, "id")),
        ([text("a"), conditional("b")], "warning unconnected-route", ("steps", 1, "onFalse")),
    ],
)
def test_a_mistake_is_one_problem_with_its_place_and_a_fix(steps, found, path):
    (problem,) = check(playbook(*steps))

    assert (f"{problem.severity} {problem.code}", problem.path) == (found, path)
    assert problem.fix


@pytest.mark.parametrize(
    "step",
    [text("a", type="txt"), text("a", lable="A"), text("a", next="shipp"), conditional("a", onFalse="end")],
)
def test_a_misspelling_comes_with_the_patch_that_mends_it(step):
    document = playbook(step, text("ship"))
    (problem,) = check(document)

    assert problem.node == "a"
    assert check(jsonpatch.apply_patch(document, problem.repairs[0].patch)) == []


@pytest.mark.parametrize("kind", [{}, {"kind": "Playbook"}])
def test_steps_without_the_right_kind_are_told_of_it(kind):
    assert any("playbook" in problem.fix for problem in check({"name": "a", "steps": [text("a")], **kind}))


def test_a_file_saved_on_windows_has_its_problems_on_their_lines(tmp_path):
    source = EXAMPLE.read_text().replace("onFalse: mend", "onFalse: mendd")
    (tmp_path / "a.yaml").write_text(source, "utf-8-sig", newline="\r\n")

    ((_, problem),) = Family.of(read_source(tmp_path / "a.yaml")).problems({})

    assert source.splitlines()[problem.line - 1] == "    onFalse: mendd"
    assert problem.fix == 'Did you mean "mend"?'


async def test_a_playbook_file_can_be_neither_a_child_nor_tested(tmp_path):
    parent = {"name": "parent", "start": "a", "nodes": [{"id": "a", "type": "child-workflow", "workflow": "guide"}]}
    (tmp_path / "parent.yaml").write_text(json.dumps(parent))
    (tmp_path / "guide.yaml").write_text(json.dumps(retrying()))
    (tmp_path / "guide.test.yaml").write_text("workflow: guide.yaml\ncases: [{name: one, expect: {status: completed}}]")

    (verdict,) = [each async for each in run_test_file(tmp_path / "guide.test.yaml")]

    assert "cannot be tested" in verdict.failures[0]
    assert [found.code for _, found in Family.of(read_source(tmp_path / "parent.yaml")).problems({})] == ["is-playbook"]


def test_a_walk_that_goes_round_for_ever_ends_at_the_step_limit():
    ending = Course(retrying()).finish(Turn(MAX_TURNS, "works"), "false", None)[-1]
    assert (ending["type"], ending["error"]["code"]) == ("run.failed", "step-limit")


_WORDS = st.sampled_from(["a", "b", END, "", "text", "code", "conditional", None, 1, [], {}])
_KEYS = st.sampled_from(["id", "type", "label", "content", "condition", "language", "next", "onTrue", "onFalse"])
_SOUND = st.builds(lambda make, name: make(name), st.sampled_from([text, code, conditional]), st.sampled_from("abc"))


@seeded(200)
@given(st.lists(st.builds(dict.__or__, _SOUND, st.dictionaries(_KEYS, _WORDS, max_size=2)) | _WORDS, max_size=4))
def test_any_steps_are_either_refused_or_lead_only_to_steps(steps):
    document = playbook(*steps)
    if all(problem.severity == "warning" for problem in check(document)):
        course = Course(document)
        assert len(course.steps) == len(steps)
        assert END in course.targets.values()
        assert set(course.targets.values()) <= {END, *course.steps}


def test_the_manuals_example_has_no_problems():
    source = (DOCS / "playbooks.md").read_text().partition("```yaml\n")[2].partition("```")[0]
    assert check(parse_yaml(source).data) == []
