import re
from functools import partial
from itertools import chain, count
from uuid import UUID

from django.db import IntegrityError, transaction
from pydantic import TypeAdapter, ValidationError

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record, record_once
from editor.connections.services import model_roles
from editor.news import live
from editor.rest.problems import Refusal
from editor.workflows import outline, searching
from editor.workflows.checking import LineOf, draft_problems, invalid_workflow
from editor.workflows.lookups import find_workflow, live_workflows
from editor.workflows.models import Workflow
from editor.workflows.patching import patched, unrounded, within_limits
from runtime.language.data import Json, JsonObject
from runtime.language.document import Slug
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.language.yaml_text import Parsed, parse_yaml

SAVE_IDS_KEPT = 50
_LONGEST_STEM = 94
# Text copied from a chat or a README comes in one. Its line ends stay, so that problems keep their lines.
_CODE_FENCE = re.compile(r"\A(\s*+)```\w*+(.*\n)```\s*+\Z", re.DOTALL)


def import_source(actor: Actor, source: str, *, rename_if_taken: bool = False) -> tuple[Workflow, list[Problem]]:
    """A new draft, and its problems with their lines in `source`. Only text with no usable name is refused."""
    actor.require(Role.EDITOR)
    parsed = parse_source(source)
    document = within_limits(parsed.data)
    if rename_if_taken:
        document["name"] = free_name(actor.workspace_id, document["name"])
    with transaction.atomic():
        workflow = add_workflow(actor.workspace_id, document)
        record(actor, "workflow.created", workflow.name)
    return workflow, draft_problems(actor.workspace_id, document, parsed.line_of)


def parse_source(source: str) -> Parsed:
    """Refuses text that is not a map with a name."""
    try:
        parsed = parse_yaml(_CODE_FENCE.sub(r"\1\2", source))
    except InvalidWorkflow as error:
        raise invalid_workflow(error.problems) from error
    _require_name(parsed.data, parsed.line_of)
    return parsed


def _require_name(document: Json, line_of: LineOf) -> None:
    try:
        TypeAdapter(Slug).validate_python(document.get("name") if isinstance(document, dict) else None)
    except ValidationError as error:
        problem = Problem(
            code="invalid-field",
            message="A workflow is a map with a `name` of up to 100 letters, digits, dashes and underscores.",
            fix="Begin with a line such as `name: my-workflow`.",
            path=("name",),
            line=line_of(("name",)),
        )
        raise invalid_workflow([problem]) from error


def add_workflow(workspace_id: int, document: JsonObject) -> Workflow:
    workflow = Workflow(workspace_id=workspace_id, revision=0)
    store(workflow, document)
    return workflow


def free_name(workspace_id: int, wish: str) -> str:
    stem = wish[:_LONGEST_STEM]
    taken = set(live_workflows(workspace_id).filter(name__startswith=stem).values_list("name", flat=True))
    return next(name for name in chain([wish], (f"{stem}-{n}" for n in count(2))) if name not in taken)


def store(workflow: Workflow, document: JsonObject) -> None:
    """Saves the document as the next revision, under the name that it gives itself."""
    workflow.name, workflow.document, workflow.summary = document["name"], document, outline.summary_of(document)
    workflow.categories, workflow.search_text = searching.category_columns(workflow.summary)
    workflow.kind = outline.kind_of(document)
    workflow.revision += 1
    try:
        with transaction.atomic():
            workflow.save()
    except IntegrityError as error:
        detail = f'There is already a workflow "{workflow.name}", perhaps an archived one. Choose another name.'
        raise Refusal(409, "name-taken", detail) from error
    announce(workflow)


def announce(workflow: Workflow) -> None:
    transaction.on_commit(partial(live.publish, live.draft_group(workflow.uid.hex), {"type": "draft.changed"}))


@transaction.atomic
def patch_draft(
    actor: Actor,
    name: str,
    revision: int,
    patch: list[JsonObject],
    *,
    uid: UUID | None = None,
    save_id: str | None = None,
    is_rounded: bool = False,
) -> Workflow:
    actor.require(Role.EDITOR)
    workflow = find_workflow(actor, name, lock=True)
    if uid not in (None, workflow.uid):
        raise Refusal(404, "not-found", f'The name "{name}" now belongs to another workflow, so nothing was saved.')
    if revision != workflow.revision:
        detail = f"The draft is at revision {workflow.revision}, not {revision}. Fetch it and make your edit again."
        raise Refusal(409, "stale-revision", detail, revision=workflow.revision)
    document = patched(workflow.document, unrounded(workflow.document, patch) if is_rounded else patch)
    if not isinstance(document, dict) or document.get("name") != name:
        detail = f'The document must stay a map whose `name` is "{name}". To change that, rename the workflow.'
        raise Refusal(422, "name-fixed", detail)
    if outline.kind_of(document) != workflow.kind and (workflow.versions.exists() or workflow.cases.exists()):
        detail = f'"{name}" has versions, runs or tests as a {workflow.kind}, so its `kind` cannot change.'
        raise Refusal(422, "kind-fixed", f"{detail} Create a new one under another name.")
    if save_id:
        workflow.save_ids = [*workflow.save_ids, save_id][-SAVE_IDS_KEPT:]
    store(workflow, document)
    record_once(actor, "workflow.edited", name, revision=workflow.revision)
    return workflow


def active_pins(workflow: Workflow) -> JsonObject:
    return outline.active_pins(workflow.document, model_roles(workflow.workspace_id))
