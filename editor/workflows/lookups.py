from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.problems import not_found
from editor.workflows.models import Version, Workflow


def live_workflows(workspace_id: int) -> QuerySet[Workflow]:
    return Workflow.objects.in_workspace(workspace_id).filter(deleted_at=None)


def find_workflow(actor: Actor, name: str, *, lock: bool = False) -> Workflow:
    workflows = live_workflows(actor.workspace_id)
    workflow = (workflows.select_for_update() if lock else workflows).filter(name=name).first()
    if workflow is None:
        raise not_found("workflow", name)
    return workflow


def published_versions(workflow: Workflow) -> QuerySet[Version]:
    """Newest first."""
    return workflow.versions.filter(number__isnull=False).order_by("-number")
