import pytest

from runtime.language.loader import content_hash, read_document, to_workflow
from runtime.language.problems import InvalidWorkflow

FLOW = "start: a\nnodes:\n  - {id: a, type: end}\n"


def problems_of(action, given):
    with pytest.raises(InvalidWorkflow) as raised:
        action(given)
    return raised.value.problems


def with_node(**node):
    return {"name": "test", "start": "a", "nodes": [{"id": "a", **node}]}


def test_a_folder_is_its_flow_and_manifest_merged(tmp_path):
    (tmp_path / "flow.yaml").write_text(FLOW)
    (tmp_path / "manifest.yaml").write_text("name: merged\npermissions: {hosts: [example.com]}\n")
    parsed = read_document(tmp_path)
    assert to_workflow(parsed.data).permissions.hosts == ["example.com"]
    assert (parsed.line_of(("nodes", 0)), parsed.line_of(("permissions", "hosts"))) == (3, None)
    assert read_document(tmp_path / "flow.yaml").data == parsed.data


@pytest.mark.parametrize(
    ("manifest", "words"), [("start: b", "differs"), ("a: [", "manifest.yaml, line"), ("[]", "map")]
)
def test_a_manifest_that_cannot_be_merged_is_named(tmp_path, manifest, words):
    (tmp_path / "flow.yaml").write_text(FLOW)
    (tmp_path / "manifest.yaml").write_text(manifest)
    assert words in problems_of(read_document, tmp_path)[0].message


def test_a_missing_file_is_a_problem(tmp_path):
    assert "flow.yaml" in problems_of(read_document, tmp_path)[0].message


@pytest.mark.parametrize(
    ("node", "code", "path", "fix"),
    [
        ({"type": "condition", "wen": True}, "unknown-field", ("wen",), 'Did you mean "when"?'),
        ({"type": "set", "output_schema": {}}, "unknown-field", ("output_schema",), '"outputSchema"'),
        ({"type": "http", "url": "x"}, "unknown-field", ("url",), 'under "input"'),
        ({"type": "set", "retry": {"atempts": 2}}, "unknown-field", ("retry", "atempts"), '"attempts"'),
        ({"type": "Condition"}, "unknown-type", ("type",), '"condition"'),
        ({}, "invalid-field", ("type",), "agent-request"),
        ({"type": "code"}, "invalid-field", ("source",), "main(input)"),
        ({"type": "set", "label": 5}, "invalid-field", ("label",), "quotes"),
        ({"type": "set", "retry": {"backoff": []}}, "invalid-field", ("retry", "backoff"), "text"),
        ({"type": "http", "onUnknown": "rety"}, "invalid-field", ("onUnknown",), '"retry"'),
    ],
)
def test_a_bad_field_is_one_problem_with_its_place_and_fix(node, code, path, fix):
    (problem,) = problems_of(to_workflow, with_node(**node))
    assert (problem.code, problem.node, problem.path) == (code, "a", ("nodes", 0, *path))
    assert fix in problem.fix


def test_a_problem_in_a_body_belongs_to_the_inner_node():
    body = {"start": "b", "nodes": [{"id": "b", "type": "set", "set": 1}]}
    (problem,) = problems_of(to_workflow, with_node(type="map", items=[], body=body))
    assert (problem.node, problem.path) == ("b", ("nodes", 0, "body", "nodes", 0, "set"))


def _deep():
    value = []
    for _ in range(5000):
        value = [value]
    return with_node(type="set", input=value)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (list, "must be a map"),
        (_deep, "100 levels"),
        (lambda: with_node(type="set", input=float("inf")), "number"),
        (lambda: {"nodes": [{}] * 10_001}, "10,000 nodes"),
    ],
)
def test_a_document_past_the_limits_is_refused_whole(make, words):
    (problem,) = problems_of(to_workflow, make())
    assert words in problem.message


def test_the_hash_follows_meaning_and_not_layout_pins_or_key_order():
    document = with_node(type="set", input=1)
    moved = dict(reversed(document.items())) | {"layout": {"a": [1, 2]}, "pins": {"a": {"steps": [{}]}}}
    assert content_hash(moved) == content_hash(document) != content_hash(with_node(type="set", input=True))
