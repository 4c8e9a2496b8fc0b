"""Documents, messages and output are data: reading or showing them does nothing else."""

import json
import re
from pathlib import Path

from django.test import Client

from editor.cli.output import show, table
from editor.runs.models import Run
from tests.support.documents import create, document, publish, refusal
from tests.support.web_server import Page, WebServer

ROOT = Path(__file__).parents[2]


def test_reading_saving_and_publishing_a_workflow_run_none_of_it(api):
    with WebServer(lambda _: Page({})) as site:
        nodes = [
            {"id": "fetch", "type": "http", "input": {"url": site.url}},
            {"id": "spin", "type": "code", "source": "while True:\n  pass\ndef main(input):\n  pass"},
        ]
        written = document("idle", *nodes, permissions={"hosts": [site.host]})
        source = {"source": json.dumps(written | {"inputSchema": {"$ref": f"{site.url}/schema"}})}

        assert Client().post("/api/v1/sources/read", source, content_type="application/json").status_code == 401
        assert [problem["code"] for problem in api.post("/sources/read", source).json()["problems"]] == [
            "invalid-field"
        ]
        publish(api, written)

    assert (site.requests, Run.objects.count()) == ([], 0)


def test_a_document_can_neither_construct_an_object_nor_name_a_command(api):
    tagged = api.post("/workflows", {"source": "name: a\ntitle: !!python/object/apply:builtins.str [a]"})
    command = {"type": "mcp-stdio", "command": "true"}
    permissions = {"tools": [{"tool": "mine/a", "provider": command}]}
    draft = create(api, document("b", permissions=permissions, toolsets={"mine": {"provider": command}}))

    assert [problem["code"] for problem in tagged.json()["problems"]] == ["syntax"]
    assert [problem["code"] for problem in draft["problems"]] == ["unknown-field"] * 2
    assert refusal(api.post("/workflows/b/versions")) == (422, "invalid-workflow")


def test_a_terminal_is_sent_no_control_codes(capsys):
    said = "a\x1b[2J\x9b0m\rb"

    show(said, table(["said"], [[said]]) + said, as_json=False)
    show(said, "", as_json=True)

    assert capsys.readouterr().out.replace("\n", "").isprintable()


def test_no_page_has_a_way_to_turn_text_into_markup():
    unescaped = re.compile(
        r"innerHTML|outerHTML|insertAdjacentHTML|rehype-raw|\|\s*safe\b|autoescape off|mark_safe", re.I
    )
    patterns = ("static/src/**/*.ts*", "templates/**/*.html", "editor/**/*.py")
    files = [path for pattern in patterns for path in ROOT.glob(pattern)]

    assert len(files) > 500
    assert [path.name for path in files if unescaped.search(path.read_text())] == []
