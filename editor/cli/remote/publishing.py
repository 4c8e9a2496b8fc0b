"""Gets a workflow file, and the sibling files that it calls, onto the server as published versions."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from editor.cli.client import Client
from editor.cli.output import CommandError
from runtime.files import Family, Source, read_source
from runtime.language.data import JsonObject
from runtime.language.problems import InvalidWorkflow
from runtime.language.yaml_text import parse_yaml


def publish_with_siblings(client: Client, file: Path, how: JsonObject) -> JsonObject:
    """Returns the version of `file` itself."""
    names = _save_family(client, read_source(file).require_workflow("deployed"))
    versions = [client.send("POST", f"/workflows/{name}/versions", how) for name in names]
    return dict(versions[-1])


def save_drafts(client: Client, file: Path) -> list[str]:
    """Their names. The file's own comes last."""
    return _save_family(client, read_source(file))


def _save_family(client: Client, root: Source) -> list[str]:
    family = Family.of(root)
    _refuse_errors(family)
    documents = list(_children_first(family, family.root, set()))
    for path, document in documents:
        _save_draft(client, document)
        _save_tests(client, document["name"], path.with_suffix(".test.yaml"))
    return [document["name"] for _, document in documents]


def _save_tests(client: Client, name: str, file: Path) -> None:
    if not file.is_file():
        return
    try:
        tests = parse_yaml(file.read_bytes()).data
        if isinstance(tests, dict) and "cases" in tests:
            client.send("POST", f"/workflows/{name}/tests", {"source": json.dumps(tests)})
    except (CommandError, InvalidWorkflow) as failure:
        raise CommandError("invalid-test", f"{file}: {failure} `flowyard test` names the line.") from None


def _refuse_errors(family: Family) -> None:
    """Before anything is sent, so that a broken file does not replace a good draft."""
    if errors := [(source, found) for source, found in family.problems({}) if found.severity == "error"]:
        lines = (f"{source.path}:{found.line or 1}: {found.message} {found.fix}" for source, found in errors)
        problems = [{**asdict(found), "file": str(source.path)} for source, found in errors]
        raise CommandError("invalid-workflow", "\n".join(lines), problems=problems)


def _children_first(
    family: Family, source: Source, seen: set[str], name: str | None = None
) -> Iterator[tuple[Path, JsonObject]]:
    assert source.parsed
    for child in sorted(source.workflow.child_names() & family.children.keys() if source.workflow else ()):
        if child not in seen:
            seen.add(child)
            yield from _children_first(family, family.children[child], seen, child)
    # Locally a child goes by its file's name, whatever name it gives itself.
    yield source.path, {**source.parsed.data, "name": name or source.parsed.data["name"]}


def _save_draft(client: Client, document: JsonObject) -> None:
    try:
        client.send("POST", "/workflows", {"source": json.dumps(document)})
    except CommandError as refusal:
        if refusal.document["code"] != "name-taken":
            raise
        _replace_draft(client, document)


def _replace_draft(client: Client, document: JsonObject) -> None:
    path = f"/workflows/{document['name']}/draft"
    draft = client.send("GET", path)
    # A file with no layout leaves the nodes where someone put them on the canvas.
    if "layout" in draft["document"] and "layout" not in document:
        document = {**document, "layout": draft["document"]["layout"]}
    if json.dumps(document) != json.dumps(draft["document"]):
        patch = [{"op": "replace", "path": "", "value": document}]
        client.send("PATCH", path, {"revision": draft["revision"], "patch": patch})
