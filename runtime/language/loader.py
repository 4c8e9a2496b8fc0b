"""From files to data, and from data to a `Workflow`."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from runtime.language.data import Json, JsonObject
from runtime.language.document import DOCUMENT_FORMAT, Workflow
from runtime.language.expressions.extent import MAX_TOKENS, has_too_many_tokens
from runtime.language.field_errors import field_problems
from runtime.language.plain import ValueFault, copy_json
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.language.wording import kind_phrase
from runtime.language.yaml_builder import Place, syntax_error
from runtime.language.yaml_text import MAX_TEXT, Parsed, parse_yaml

FLOW_FILE = "flow.yaml"
MANIFEST_FILE = "manifest.yaml"
UNHASHED = ("layout", "pins")
MAX_NODES = 10_000


def read_document(path: Path | str) -> Parsed:
    """A file, or a folder's `flow.yaml` merged with its `manifest.yaml`. Lines are those of `flow.yaml`."""
    file = Path(path) / FLOW_FILE if Path(path).is_dir() else Path(path)
    flow, manifest = _read(file), file.with_name(MANIFEST_FILE)
    if file.name != FLOW_FILE or not manifest.exists() or not isinstance(flow.data, dict):
        return flow
    return _merged(flow, _read_manifest(manifest))


def _read(file: Path) -> Parsed:
    try:
        with file.open("rb") as stream:
            return parse_yaml(stream.read(MAX_TEXT + 1))
    except OSError as error:
        fix = f"Give a workflow file, or a folder that holds {FLOW_FILE}."
        raise syntax_error(f'"{file}" cannot be read: {error.strerror}.', fix, None) from None


def _read_manifest(file: Path) -> JsonObject:
    try:
        manifest = _read(file).data
    except InvalidWorkflow as error:
        (problem,) = error.problems
        where = f"{MANIFEST_FILE}, line {problem.line}" if problem.line else MANIFEST_FILE
        raise InvalidWorkflow([replace(problem, message=f"{where}: {problem.message}", line=None)]) from None
    if not isinstance(manifest, dict | None):
        raise syntax_error(f"{MANIFEST_FILE} must be a map.", "Give it a name and permissions.", None)
    return manifest or {}


def _merged(flow: Parsed, manifest: JsonObject) -> Parsed:
    for key in manifest:
        if flow.data.get(key, manifest[key]) != manifest[key]:
            message = f'"{key}" differs between {FLOW_FILE} and {MANIFEST_FILE}.'
            raise syntax_error(message, "Keep it in one of them.", flow.line_of((key,)))
    places: dict[str | int, Place] = {key: Place(None) for key in manifest}
    return Parsed(manifest | flow.data, Place(flow.place.line, places | (flow.place.parts or {})))


def to_workflow(data: Json) -> Workflow:
    """Checks only that each field has the right form. `runtime.checker` does the rest."""
    return validated(readable(data))


def readable(data: Json) -> JsonObject:
    """A copy of the document, if it is a map within the limits."""
    if not isinstance(data, dict):
        message = f"A workflow must be a map, not {kind_phrase(data)}."
        raise _refusal(message, "Start with name, start and nodes.")
    if type(found := data.get("format")) is int and found > DOCUMENT_FORMAT:
        message = f"This document is in format {found}, and this release of Flowyard reads up to {DOCUMENT_FORMAT}."
        problem = Problem(code="newer-format", message=message, fix="Upgrade Flowyard.", path=("format",))
        raise InvalidWorkflow([problem])
    try:
        document: JsonObject = copy_json(data)
    except ValueFault as fault:
        raise _refusal(f"The document cannot be read: {fault.cause}.", fault.fix) from None
    if _count_nodes(document) > MAX_NODES:
        raise _refusal(f"The workflow has more than {MAX_NODES:,} nodes.", "Move parts into child workflows.")
    if has_too_many_tokens(document.get("nodes")):
        message = f"The workflow's expressions have more than {MAX_TOKENS:,} words and signs in all."
        raise _refusal(message, "Move parts into child workflows, or into code nodes.")
    return document


def _count_nodes(graph: Json) -> int:
    nodes = graph.get("nodes") if isinstance(graph, dict) else None
    if not isinstance(nodes, list):
        return 0
    return len(nodes) + sum(_count_nodes(node["body"]) for node in nodes if isinstance(node, dict) and "body" in node)


def _refusal(message: str, fix: str) -> InvalidWorkflow:
    return InvalidWorkflow([Problem(code="invalid-field", message=message, fix=fix)])


def validated(document: JsonObject) -> Workflow:
    try:
        return Workflow.model_validate(document)
    except ValidationError as error:
        raise InvalidWorkflow(field_problems(error, document)) from None


def content_hash(data: JsonObject) -> str:
    """The same for any spelling of a document, wherever its nodes are drawn and whatever is pinned."""
    meaning = {key: value for key, value in data.items() if key not in UNHASHED}
    return hashlib.sha256(json.dumps(meaning, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
