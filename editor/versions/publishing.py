"""Freezing a draft as a version."""

from collections.abc import Container

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.connections.catalogue import known_tools
from editor.connections.listing import list_tools_never_asked_for
from editor.rest.problems import Refusal
from editor.testing.running import run_cases
from editor.versions.contracts import contract_of
from editor.versions.grants import grants_of, tool_permissions
from editor.workflows import outline
from editor.workflows.checking import draft_problems, require_no_errors, runnable_children
from editor.workflows.lookups import find_workflow, published_versions, require_workflow
from editor.workflows.models import Version, Workflow
from editor.workflows.services import active_pins, patch_draft
from providers.config.toolsets import STD
from runtime.language.data import JsonObject
from runtime.language.loader import content_hash, to_workflow
from runtime.language.wording import listing


def publish(actor: Actor, name: str, message: str = "", *, despite_tests: bool = False) -> tuple[Version, bool]:
    """The version, and whether it is new: if nothing that affects a run has changed, it is the latest one."""
    actor.require(Role.EDITOR)
    list_tools_never_asked_for(actor.workspace_id)
    workflow = find_workflow(actor, name)
    version = freeze_playbook(workflow) if workflow.is_playbook else freeze(workflow, or_drafts=False)
    version.message, version.author = message.strip(), actor.username
    if published_versions(version.workflow).values_list("hash", flat=True).first() != version.hash:
        _require_passing_tests(actor, version, despite_tests)
    with transaction.atomic():
        # Locked only now, so that nothing else waits while the checker runs.
        Workflow.objects.select_for_update().only("id").get(pk=version.workflow_id)
        latest = published_versions(version.workflow).first()
        if latest and latest.hash == version.hash:
            return latest, False
        version.number = (latest.number or 0) + 1 if latest else 1
        version.save()
        despite = {"despiteTests": True} if despite_tests else {}
        record(actor, "workflow.published", name, version=version.number, **despite)
    return version, True


def _require_passing_tests(actor: Actor, version: Version, despite_tests: bool) -> None:
    if not version.workflow.cases.exists():
        return
    if not (failed := [result for result in run_cases(version).results if result.failures]):
        return
    names = listing(result.name for result in failed)
    if not despite_tests:
        detail = f"These tests fail: {names}. {failed[0].failures[0]} Mend that, or publish despite them."
        failures = [{"name": result.name, "failures": result.failures} for result in failed]
        raise Refusal(409, "tests-failed", detail, tests=failures)
    actor.require_person("publish despite failing tests")
    version.message = f"{version.message}\n\nPublished although these tests failed: {names}.".strip()


@transaction.atomic
def restore(actor: Actor, name: str, number: int, revision: int | None) -> Workflow:
    """Makes the draft what that version was. Pins stay, for the nodes that it has."""
    workflow = find_workflow(actor, name, lock=True)
    document = {**find_version(workflow, number).document, "name": workflow.name}
    ids = [node.get("id") for _, node in outline.nodes_of(document)]
    pins = workflow.document.get("pins")
    if kept := {node: pin for node, pin in pins.items() if node in ids} if isinstance(pins, dict) else None:
        document["pins"] = kept
    replacement = [{"op": "replace", "path": "", "value": document}]
    restored = patch_draft(actor, name, workflow.revision if revision is None else revision, replacement)
    record(actor, "workflow.restored", name, version=number)
    return restored


def find_version(workflow: Workflow, number: int | None) -> Version:
    """With no number, the latest."""
    versions = published_versions(workflow)
    version = (versions if number is None else versions.filter(number=number)).first()
    if version is None:
        which = "published version" if number is None else f"version {number}"
        raise Refusal(404, "not-found", f'The workflow "{workflow}" has no {which}. Publish one first.')
    return version


def snapshot_draft(actor: Actor, name: str) -> tuple[Version, JsonObject]:
    """The draft as an unnumbered version for a test run, and the pins that apply to that run."""
    actor.require(Role.EDITOR)
    workflow = find_workflow(actor, name)
    return stored_once(freeze(workflow, or_drafts=True)), active_pins(workflow)


def stored_once(snapshot: Version) -> Version:
    same = snapshot.workflow.versions.filter(number=None, document=snapshot.document, children=snapshot.children)
    if (earlier := same.first()) is None:
        snapshot.save()
    return earlier or snapshot


def freeze_playbook(playbook: Workflow) -> Version:
    document = playbook.document
    require_no_errors(draft_problems(playbook.workspace_id, document))
    return Version(
        workspace_id=playbook.workspace_id, workflow=playbook, document=document, hash=content_hash(document)
    )


def freeze(workflow: Workflow, *, or_drafts: bool) -> Version:
    require_workflow(workflow, "run or tested")
    children = runnable_children(workflow.workspace_id, workflow.document, or_drafts=or_drafts)
    document = outline.without_pins(workflow.document)
    family = [to_workflow(member) for member in (document, *children.values())]
    known = known_tools(workflow.workspace_id)
    tools = {name: contract_of(known[name]) for name in sorted(tool_permissions(family)) if _may_drift(name, known)}
    child_hashes = {name: content_hash(children[name]) for name in sorted(children)}
    pinned = {key: part for key, part in (("children", child_hashes), ("tools", tools)) if part}
    return Version(
        workspace_id=workflow.workspace_id,
        workflow=workflow,
        document=document,
        children=children,
        tools=tools,
        hash=content_hash(document | pinned),
        grants=grants_of(family),
    )


def _may_drift(name: str, known: Container[str]) -> bool:
    return name in known and not name.startswith(f"{STD}/")
