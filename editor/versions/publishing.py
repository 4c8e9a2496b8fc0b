"""Freezing a draft as a version."""

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.versions.grants import grants_of
from editor.workflows import outline
from editor.workflows.checking import runnable_children
from editor.workflows.lookups import find_workflow, published_versions
from editor.workflows.models import Version, Workflow
from editor.workflows.services import active_pins
from runtime.language.data import JsonObject
from runtime.language.loader import content_hash


def publish(actor: Actor, name: str) -> tuple[Version, bool]:
    """The version, and whether it is new: if nothing that affects a run has changed, it is the latest one."""
    actor.require(Role.EDITOR)
    version = _freeze(find_workflow(actor, name), or_drafts=False)
    with transaction.atomic():
        # Locked only now, so that nothing else waits while the checker runs.
        Workflow.objects.select_for_update().only("id").get(pk=version.workflow_id)
        latest = published_versions(version.workflow).first()
        if latest and latest.hash == version.hash:
            return latest, False
        version.number = (latest.number or 0) + 1 if latest else 1
        version.save()
    return version, True


def snapshot_draft(actor: Actor, name: str) -> tuple[Version, JsonObject]:
    """The draft as an unnumbered version for a test run, and the pins that apply to that run."""
    actor.require(Role.EDITOR)
    workflow = find_workflow(actor, name)
    snapshot = _freeze(workflow, or_drafts=True)
    earlier = workflow.versions.filter(number=None, document=snapshot.document, children=snapshot.children).first()
    if earlier is None:
        snapshot.save()
    return earlier or snapshot, active_pins(workflow)


def _freeze(workflow: Workflow, *, or_drafts: bool) -> Version:
    children = runnable_children(workflow.workspace_id, workflow.document, or_drafts=or_drafts)
    document = outline.without_pins(workflow.document)
    child_hashes = {name: content_hash(children[name]) for name in sorted(children)}
    return Version(
        workspace_id=workflow.workspace_id,
        workflow=workflow,
        document=document,
        children=children,
        hash=content_hash({**document, "children": child_hashes} if children else document),
        grants=grants_of([document, *children.values()]),
    )
