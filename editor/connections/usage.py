"""Where an entry is used: by which drafts and deployments, and by which other entries."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from django.db.models import TextField
from django.db.models.functions import Cast
from django.urls import reverse

from editor.connections.models import EntryRow, ModelRole
from editor.deployments.models import Deployment
from editor.versions.grants import grants_of
from editor.workflows.models import Workflow
from runtime.language.loader import to_workflow
from runtime.language.problems import InvalidWorkflow


@dataclass(frozen=True, slots=True)
class Use:
    kind: str
    name: str
    url: str


def uses_of(row: EntryRow) -> list[Use]:
    roles = [role for role in ModelRole.objects.in_workspace(row.workspace_id) if _leads_to(role, row)]
    found = [
        Use("Model role", role.name, reverse("admin:connections_modelrole_change", args=[role.pk])) for role in roles
    ]
    grants = _grants_that_use(row, roles)
    return [*_deployments(row.workspace_id, grants), *_drafts(row, grants), *found] if grants else found


def _leads_to(role: ModelRole, row: EntryRow) -> bool:
    return (row.section, row.name) in {
        ("providers", role.sealed.get("provider")),
        ("models", role.sealed.get("fallback")),
    }


def _grants_that_use(row: EntryRow, roles: list[ModelRole]) -> set[str]:
    """Without the name of a tool."""
    own = {"toolsets": "tool", "credentials": "credential", "models": "model"}.get(row.section)
    return {f"model:{role.name}" for role in roles} | ({f"{own}:{row.name}"} if own else set())


def _has_any(grants: Iterable[str], wanted: set[str]) -> bool:
    return any(grant.partition("/")[0] in wanted for grant in grants)


def _deployments(workspace_id: int, wanted: set[str]) -> Iterator[Use]:
    for name, grants in (
        Deployment.objects.in_workspace(workspace_id).order_by("name").values_list("name", "rollout__grants")
    ):
        if _has_any(grants, wanted):
            yield Use("Deployment", name, f"/deployments/{quote(name)}")


def _drafts(row: EntryRow, wanted: set[str]) -> Iterator[Use]:
    drafts = Workflow.objects.in_workspace(row.workspace_id).filter(deleted_at=None).order_by("name")
    # Narrowed by text before any is parsed. An agent may name no role, and so use the default one.
    mention = row.name if row.section in ("toolsets", "credentials") else "agent"
    for draft in drafts.alias(text=Cast("document", TextField())).filter(text__contains=mention).iterator():
        with suppress(InvalidWorkflow):
            if _has_any(grants_of([to_workflow(draft.document)]), wanted):
                yield Use("Draft", draft.title, f"/workflows/{quote(draft.name)}")
