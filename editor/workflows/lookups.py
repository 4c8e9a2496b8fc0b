from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.rest.problems import Refusal, not_found
from editor.workflows.models import Version, Workflow
from runtime.playbooks.outline import not_a_workflow


def live_workflows(workspace_id: int) -> QuerySet[Workflow]:
    return Workflow.objects.in_workspace(workspace_id).filter(deleted_at=None)


def find_workflow(actor: Actor, name: str, *, lock: bool = False) -> Workflow:
    workflows = live_workflows(actor.workspace_id)
    workflow = (workflows.select_for_update() if lock else workflows).filter(name=name).first()
    if workflow is None:
        raise not_found("workflow", name)
    return workflow


def require_workflow(workflow: Workflow, refused: str) -> Workflow:
    if workflow.is_playbook:
        problem = not_a_workflow(workflow.name, refused)
        raise Refusal(409, problem.code, f"{problem.message} {problem.fix}")
    return workflow


def published_versions(workflow: Workflow) -> QuerySet[Version]:
    """Newest first."""
    return workflow.versions.filter(number__isnull=False).order_by("-number")
