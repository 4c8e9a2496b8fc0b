import json

from runtime.files import Family, read_source
from tests.support.checking import document


def test_a_child_with_no_file_is_a_warning_until_the_file_is_there(tmp_path):
    parent = tmp_path / "parent.json"
    parent.write_text(json.dumps(document("call: {type: child-workflow, workflow: child}"), indent=1))
    ((_, problem),) = Family.of(read_source(parent)).problems({})
    assert (problem.code, problem.severity, problem.node) == ("unknown-workflow", "warning", "call")
    assert "child" in parent.read_text().splitlines()[problem.line - 1]

    (tmp_path / "child.json").write_text(json.dumps(document("a: {}", name="child")))
    assert not list(Family.of(read_source(parent)).problems({}))
