from django.db import IntegrityError, transaction
from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.connections.services import model_roles
from editor.problems import Refusal
from editor.workflows import outline
from editor.workflows.checking import LineOf, draft_problems, invalid_workflow
from editor.workflows.lookups import find_workflow
from editor.workflows.models import Workflow
from editor.workflows.patching import patched, within_limits
from runtime.language.data import Json, JsonObject
from runtime.language.document import Slug
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.language.yaml_text import parse_yaml


def import_source(actor: Actor, source: str) -> tuple[Workflow, list[Problem]]:
    """A new draft, and its problems with their lines in `source`. Only text with no usable name is refused."""
    actor.require(Role.EDITOR)
    try:
        parsed = parse_yaml(source)
    except InvalidWorkflow as error:
        raise invalid_workflow(error.problems) from error
    _require_name(parsed.data, parsed.line_of)
    workflow = add_workflow(actor.workspace_id, within_limits(parsed.data))
    return workflow, draft_problems(actor.workspace_id, workflow.document, parsed.line_of)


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
    name, summary = document["name"], outline.summary_of(document)
    try:
        with transaction.atomic():
            return Workflow.objects.create(workspace_id=workspace_id, name=name, document=document, summary=summary)
    except IntegrityError as error:
        detail = f'There is already a workflow "{name}". Choose another name, or patch its draft.'
        raise Refusal(409, "name-taken", detail) from error


@transaction.atomic
def patch_draft(actor: Actor, name: str, revision: int, patch: list[JsonObject]) -> Workflow:
    actor.require(Role.EDITOR)
    workflow = find_workflow(actor, name, lock=True)
    if revision != workflow.revision:
        detail = f"The draft is at revision {workflow.revision}, not {revision}. Fetch it and make your edit again."
        raise Refusal(409, "stale-revision", detail, revision=workflow.revision)
    workflow.document = patched(workflow.document, patch)
    if not isinstance(workflow.document, dict) or workflow.document.get("name") != name:
        detail = f'The document must stay a map whose `name` is "{name}", by which others call it. Change its `title`.'
        raise Refusal(422, "name-fixed", detail)
    workflow.summary = outline.summary_of(workflow.document)
    workflow.revision += 1
    workflow.save()
    return workflow


@transaction.atomic
def delete_workflow(actor: Actor, name: str) -> None:
    actor.require(Role.EDITOR)
    workflow = find_workflow(actor, name, lock=True)
    deployed = workflow.versions.filter(deployments__isnull=False).values_list("deployments__name", flat=True)
    if names := sorted(deployed):
        detail = f'"{name}" is deployed as {", ".join(names)}. Delete those deployments first.'
        raise Refusal(409, "deployed", detail, deployments=names)
    workflow.deleted_at = timezone.now()
    workflow.save(update_fields=["deleted_at"])


def active_pins(workflow: Workflow) -> JsonObject:
    return outline.active_pins(workflow.document, model_roles(workflow.workspace_id))
