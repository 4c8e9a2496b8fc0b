import contextlib
import json

from hypothesis import given
from hypothesis import strategies as st

from runtime.errors import StepError
from runtime.language.loader import content_hash, to_workflow
from runtime.language.problems import InvalidWorkflow
from runtime.language.schemas import schema_for
from runtime.language.values import compile_value, plain
from runtime.language.yaml_text import dump_yaml, parse_yaml
from tests.runtime.engine.graphs import generated_workflow
from tests.support.garbage import NAMES, data, expressions, seeded, soup

YAML_PIECES = [*"[]{}:,-?&*!|>'\"#%\t\n ", ": ", "- ", "a", "&a ", "*a", "<<: ", "---\n", "!!int ", "\\", "1", "\ud800"]


@seeded(300)
@given(data)
def test_any_data_survives_being_dumped_and_read(value):
    for text in (dump_yaml(value), json.dumps(value), json.dumps(value, ensure_ascii=False, indent="\t")):
        assert json.dumps(parse_yaml(text).data) == json.dumps(value)


@seeded(30)
@given(st.integers(0, 10_000), data, st.text())
def test_a_workflow_means_the_same_after_a_trip_through_yaml(seed, value, description):
    written = generated_workflow(seed) | {"description": description}
    written["nodes"][0]["input"] = value
    read = parse_yaml(dump_yaml(written)).data
    workflow = to_workflow(read)
    again = to_workflow(parse_yaml(dump_yaml(workflow.model_dump(exclude_unset=True))).data)
    assert content_hash(read) == content_hash(written)
    assert again == workflow == to_workflow(written)


@seeded(500)
@given(st.lists(st.sampled_from(YAML_PIECES), max_size=12).map("".join) | st.binary(max_size=20))
def test_any_text_gives_plain_data_or_a_syntax_problem(text):
    try:
        parsed = parse_yaml(text)
    except InvalidWorkflow as refusal:
        outcome = [problem.code for problem in refusal.problems] == ["syntax"]
    else:
        outcome = plain(parsed.data) == parsed.data
    assert outcome


@seeded(600)
@given(st.sampled_from(["expr", "template"]), expressions | soup)
def test_any_source_gives_json_or_a_step_error(form, source):
    with contextlib.suppress(StepError):
        result = compile_value({form: source})(NAMES)
        assert json.loads(json.dumps(result, allow_nan=False)) == result


@seeded(300)
@given(data, data)
def test_any_schema_is_refused_or_judges_any_value(schema, value):
    try:
        usable = schema_for(schema)
    except ValueError:
        return
    assert isinstance(usable.error(usable.with_defaults(value)), str | None)
