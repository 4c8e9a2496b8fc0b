"""`check`, `run` and `test`, as a person runs them."""

import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from runtime.building import Flow, expr
from tests.support.model_server import ModelServer, call

EXAMPLES = Path(__file__).parents[3] / "examples"
PROGRAM = [sys.executable, "-m", "editor.cli"]


@pytest.fixture
def flowyard(tmp_path):
    def run(*arguments, typed=None, **environment):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, (typed or "").encode())
        options = {"stdin": subprocess.DEVNULL if typed is None else terminal, "env": os.environ | environment}
        done = subprocess.run([*PROGRAM, *arguments], cwd=tmp_path, capture_output=True, text=True, **options)
        os.close(keyboard)
        os.close(terminal)
        return done

    return run


def saved(folder, flow):
    (folder / f"{flow.document['name']}.yaml").write_text(flow.to_yaml())


def test_check_shows_the_line_and_the_fix(flowyard, tmp_path):
    saved(tmp_path, Flow("f").add("a", "set", input={"total": 1}).then("z", "end", input=expr("nodes.a.output.totl")))

    readable, as_json = flowyard("check", "f.yaml"), flowyard("check", "f.yaml", "--json")

    (problem,) = json.loads(as_json.stdout)["problems"]
    assert (readable.returncode, as_json.returncode, problem["code"]) == (1, 1, "unknown-path")
    (marked,) = [line for line in readable.stdout.splitlines() if line.startswith(">")]
    assert "totl" in marked
    assert '"total"' in problem["fix"]


def test_run_finds_a_child_beside_the_file_and_waits_for_a_short_timer(flowyard, tmp_path):
    saved(tmp_path, Flow("twice").add("nap", "sleep", duration="0.05s").then("z", "end", input=expr("input * 2")))
    parent = Flow("f").add("sub", "child-workflow", workflow="twice", input=expr("input.n"))
    saved(tmp_path, parent.then("done", "end", input=expr("nodes.sub.output")))

    done = flowyard("run", "f.yaml", "--input", '{"n": 21}')

    assert (done.returncode, json.loads(done.stdout)["output"]) == (0, 42)
    assert "✓ sub" in done.stderr


@pytest.mark.parametrize(
    ("flow", "code", "error"),
    [
        (Flow("f").add("ask", "user-input"), 3, None),
        (Flow("f").add("a", "set", input=expr("input.missing")), 1, "expression"),
        (Flow("f", inputSchema={"required": ["n"]}).add("a", "set"), 1, "invalid-input"),
        (Flow("f").add("a", "sett"), 1, "invalid-workflow"),
    ],
)
def test_runs_exit_code_says_how_it_went(flowyard, tmp_path, flow, code, error):
    saved(tmp_path, flow)

    done = flowyard("run", "f.yaml", "--json")

    assert (done.returncode, (json.loads(done.stdout)["error"] or {}).get("code")) == (code, error)


def test_the_meeting_runs_on_a_terminal_and_books_a_real_event(flowyard, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples", ignore=shutil.ignore_patterns("*.ics*"))
    details = {"title": "Design review", "attendees": ["design@example.com"], "date": "2031-01-06", "minutes": 30}
    script = [call("ask_user", question="Who \x1b[2Jis [bold]coming?"), details, {"choice": 1, "message": "At ten?"}]

    with ModelServer(script) as model:
        arguments = ["examples/schedule-meeting.yaml", "--config", "examples", "--input", '{"request": "A review"}']
        done = flowyard("run", *arguments, typed="design@example.com\napprove\n", OPENAI_BASE_URL=model.url)

    assert json.loads(done.stdout)["output"]["event"]["start"] == "2031-01-06T10:00"
    assert "SUMMARY:Design review" in (tmp_path / "examples" / "calendar.ics").read_text()
    assert "[bold]coming?" in done.stderr
    assert "\x1b[2J" not in done.stderr


def test_test_names_each_difference_and_writes_junit(flowyard, tmp_path):
    cases = [
        {"name": "right", "input": 1, "expect": {"output": 1.0}},
        {"name": "wrong <\x01>", "input": 1, "expect": {"output": True}},
        {"name": "misspelt", "expect": {"visits": {"doen": 0}}},
    ]
    workflow = Flow("f").add("done", "end", input=expr("input")).document
    (tmp_path / "f.test.yaml").write_text(json.dumps({"workflow": workflow, "cases": cases}))
    (tmp_path / "broken.test.yaml").write_text("workflow: f.yaml\ncases:\n  - expekt: {}\n")

    done = flowyard("test", ".", "--junit", "out/junit.xml")

    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 passed, 3 failed")
    for said in ("output: expected true, got 1", 'Did you mean "done"?', "broken.test.yaml:3: cases[0].expekt"):
        assert said in done.stdout
    assert ElementTree.parse(tmp_path / "out/junit.xml").getroot().attrib == {"tests": "4", "failures": "3"}


def test_test_passes_on_a_terminal_that_knows_only_ascii(flowyard, tmp_path):
    saved(tmp_path, Flow("f").add("a", "end"))
    (tmp_path / "f.test.yaml").write_text("{workflow: f.yaml, cases: [{name: ends}]}")

    done = flowyard("test", ".", PYTHONIOENCODING="ascii")

    assert (done.returncode, done.stdout.split()[-4:]) == (0, ["1", "passed,", "0", "failed"])


def test_a_form_takes_plain_answers_and_asks_again_only_for_the_one_that_was_wrong(flowyard, tmp_path):
    address = {"required": ["city"], "properties": {"city": {"type": "string"}}}
    fields = {"ok": {"type": "boolean"}, "n": {"type": "integer"}, "note": {"type": ["string", "null"]}, "to": address}
    form = Flow("f").add("ask", "user-input", schema={"properties": fields})
    saved(tmp_path, form.then("z", "end", input=expr("nodes.ask.output")))

    done = flowyard("run", "f.yaml", typed="no\nthree\n3\nhello\n\n\x04")

    assert json.loads(done.stdout)["output"] == {"ok": False, "n": 3, "note": "hello"}


def test_a_mistake_in_a_manifest_is_shown_in_that_file(flowyard, tmp_path):
    (tmp_path / "flow.yaml").write_text("start: a\nnodes: [{id: a, type: end}]")
    (tmp_path / "manifest.yaml").write_text("name: f\npermissions:\n  host: [example.com]")

    (problem,) = json.loads(flowyard("check", ".", "--json").stdout)["problems"]

    assert (problem["file"], problem["line"]) == ("manifest.yaml", 3)
