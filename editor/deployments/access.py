"""Who may do what with a deployment. An admin may do everything."""

from collections.abc import Collection

from editor.accounts.actors import Actor
from editor.accounts.models import Group, Membership
from editor.accounts.roles import Role
from editor.accounts.scopes import RUN
from editor.rest.problems import Refusal
from runtime.language.wording import suggest


def require_manager(actor: Actor, managers: Collection[str]) -> None:
    actor.require(Role.DEPLOYER)
    if managers:
        _require_among(actor, managers, "change this deployment")


def require_caller(actor: Actor, deployment: str | None, callers: Collection[str]) -> None:
    """For starting, signalling and cancelling runs. With no deployment, the run is a test of a draft."""
    actor.require_scope(*((RUN, f"{RUN}:{deployment}") if deployment else ("edit",)))
    if callers:
        _require_among(actor, callers, "run this deployment")
    else:
        actor.require_role(Role.EDITOR)


def require_may_test(actor: Actor, grants: Collection[str]) -> None:
    """Tools have their policies, but nothing stands between a draft and a host except whoever runs it."""
    if any(grant.startswith(("host:", "credential:", "resource:")) for grant in grants):
        actor.require_person("test a draft that reaches hosts or resources, since that approves its grants")


def _require_among(actor: Actor, names: Collection[str], action: str) -> None:
    if not (actor.has_role(Role.ADMIN) or set(names).intersection(actor.names)):
        raise Refusal(403, "forbidden", f"Only {', '.join(names)} and admins may {action}.")


def require_known(actor: Actor, field: str, names: Collection[str]) -> None:
    users = Membership.objects.visible_to(actor).values_list("user__username", flat=True)
    known = {*Role.values, *users, *Group.objects.visible_to(actor).values_list("name", flat=True)}
    for name in names:
        if name not in known:
            fix = suggest(name, known, "An admin can add it under Workspace.")
            raise Refusal(422, "unknown-name", f'{field}: there is no user, group or role "{name}". {fix}')
