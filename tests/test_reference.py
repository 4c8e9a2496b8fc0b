"""The reference pages are current, and their examples work."""

import json
import re

import pytest

from runtime.checker import check
from runtime.checker.codes import CODES
from runtime.errors import StepError
from runtime.language.data import same_json
from runtime.language.loader import read_document
from runtime.language.schemas import Schema
from runtime.language.values import compile_value
from runtime.language.yaml_text import parse_yaml
from runtime.nodes import NODE_TYPES
from runtime.testing.cases import CaseFile
from runtime.testing.playing import differences, play
from scripts.generate_reference import DOCS, generated, problems_in
from tests.support.engine import plan_of

EXPRESSIONS = (DOCS / "expressions.md").read_text("utf-8").replace("\\|", "|")
NODES = dict(re.findall(r"^## ([a-z-]+)\n.*?```yaml\n(.*?)```", (DOCS / "nodes.md").read_text("utf-8"), re.M | re.S))


def test_generated_files_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "Run: python -m scripts.generate_reference"


@pytest.mark.parametrize(("source", "result"), re.findall(r"`([^`\n]+)` → `([^`]+)`", EXPRESSIONS))
def test_expression_example_gives_what_it_says(source, result):
    assert same_json(compile_value({"expr": source})({}), json.loads(result))


@pytest.mark.parametrize("source", re.findall(r"`([^`\n]+)` fails", EXPRESSIONS))
def test_expression_example_fails_as_it_says(source):
    with pytest.raises(StepError):
        compile_value({"expr": source})({})


@pytest.mark.parametrize("name", NODE_TYPES)
async def test_node_example_passes(name):
    example = CaseFile.model_validate(parse_yaml(NODES[name]).data)
    assert name in [node["type"] for node in example.workflow["nodes"]]
    assert check(example.workflow) == []
    for case in example.cases:
        assert list(differences(case.expect, await play(plan_of(example.workflow), case))) == []


@pytest.mark.parametrize("name", CODES)
def test_problem_example_has_just_that_problem(name):
    assert [(each.code, each.severity) for each in problems_in(CODES[name].example)] == [(name, CODES[name].severity)]


def test_the_published_schema_takes_workflows_and_refuses_a_misspelt_field():
    schema = Schema(json.loads((DOCS / "workflow.schema.json").read_text("utf-8")))
    documents = [parse_yaml(source).data["workflow"] for source in NODES.values()]
    documents.append(read_document(DOCS.parent / "examples" / "schedule-meeting.yaml").data)
    assert [schema.error(document) for document in documents] == [None] * len(documents)
    documents[0]["nodes"][0]["lable"] = "Misspelt"
    assert schema.error(documents[0])
