"""Renaming, duplicating, archiving and deleting."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.rest.problems import Refusal
from editor.workflows.lookups import find_workflow, live_workflows
from editor.workflows.models import Version, Workflow
from editor.workflows.outline import calls_of
from editor.workflows.services import add_workflow, announce, free_name, store
from editor.workflows.shapes import WorkflowIn


@transaction.atomic
def change_workflow(actor: Actor, name: str, change: WorkflowIn) -> Workflow:
    actor.require(Role.EDITOR)
    workflow = find_workflow(actor, name, lock=True)
    if change.archived is not None:
        if change.archived != workflow.archived:
            record(actor, "workflow.archived" if change.archived else "workflow.unarchived", name)
        _set_archived(workflow, change.archived)
    if change.name not in (None, name):
        fix = "Change only its title, or duplicate it, rename the copy and call that."
        _refuse_if_called(name, live_workflows(workflow.workspace_id), f"A new name would break that. {fix}")
    document = workflow.document | change.model_dump(include={"name", "title"}, exclude_none=True)
    if document != workflow.document:
        store(workflow, document)
        record(actor, "workflow.renamed", name, **change.model_dump(include={"name", "title"}, exclude_none=True))
    return workflow


@transaction.atomic
def duplicate_workflow(actor: Actor, name: str) -> Workflow:
    actor.require(Role.EDITOR)
    original = find_workflow(actor, name)
    names = {"name": free_name(actor.workspace_id, name), "title": f"{original.title} (copy)"}
    record(actor, "workflow.created", names["name"], copyOf=name)
    return add_workflow(actor.workspace_id, original.document | names)


@transaction.atomic
def delete_workflow(actor: Actor, name: str) -> None:
    actor.require(Role.EDITOR)
    workflow = find_workflow(actor, name, lock=True)
    _refuse_if_deployed(workflow)
    workflow.deleted_at = timezone.now()
    workflow.save(update_fields=["deleted_at"])
    record(actor, "workflow.deleted", name)
    announce(workflow)


def _set_archived(workflow: Workflow, archived: bool) -> None:
    if archived:
        _refuse_if_deployed(workflow)
        in_use = live_workflows(workflow.workspace_id).filter(archived=False).exclude(pk=workflow.pk)
        _refuse_if_called(workflow.name, in_use, "Archive the callers first, or take the calls out and publish them.")
    workflow.archived = archived
    workflow.save(update_fields=["archived"])
    announce(workflow)


def _refuse_if_deployed(workflow: Workflow) -> None:
    deployed = workflow.versions.filter(deployments__isnull=False).values_list("deployments__name", flat=True)
    if names := sorted(deployed):
        detail = f'"{workflow.name}" is deployed as {", ".join(names)}. Delete those deployments first.'
        raise Refusal(409, "deployed", detail, deployments=names)


def _refuse_if_called(name: str, among: QuerySet[Workflow], fix: str) -> None:
    if callers := _callers(name, among):
        raise Refusal(409, "called", f'"{name}" is called by {", ".join(callers)}. {fix}', callers=callers)


def _callers(name: str, among: QuerySet[Workflow]) -> list[str]:
    """Those whose draft or latest version calls it. Calls in both are looked up by name again at the next publish."""
    later = Version.objects.filter(workflow=OuterRef("workflow"), number__gt=OuterRef("number"))
    latest = Version.objects.filter(~Exists(later), workflow__in=among, number__isnull=False)
    text = Cast("document", TextField())
    mentions = [
        *among.alias(text=text).filter(text__contains=f'{name}"').values_list("name", "document"),
        *latest.alias(text=text).filter(text__contains=f'{name}"').values_list("workflow__name", "document"),
    ]
    return sorted({caller for caller, document in mentions if name in (call.workflow for call in calls_of(document))})
