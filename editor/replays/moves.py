"""Moving waiting runs onto the version that their deployment is on now."""

import asyncio
from uuid import UUID

from django.db import transaction

from editor.accounts.actors import Actor
from editor.audit.log import record
from editor.connections.catalogue import known_tools
from editor.deployments.models import Deployment
from editor.deployments.services import managed_deployment
from editor.replays.comparisons import shown
from editor.replays.recorded import recorded, with_versions
from editor.replays.shapes import MoveOut
from editor.rest.paging import Page, paginate
from editor.rest.problems import Refusal
from editor.runs import mailbox
from editor.runs.models import Run, Snapshot
from editor.runs.plans import plan_for
from editor.runs.starting import require_holders
from editor.runs.storage.commits import append_events, next_event
from runtime.engine.state import ROOT, RunState
from runtime.language.data import same_json
from runtime.replay.comparing import Divergence
from runtime.replay.moving import misfit

_MOVED_ON = Divergence("history", None, "It went on while it was being checked. Try again.")


def left_behind(
    actor: Actor, name: str, cursor: str | None, *, move: bool, only: list[UUID] | None = None
) -> Page[MoveOut]:
    """The waiting runs that are on earlier rollouts, each with whether it fits."""
    deployment = managed_deployment(actor, name)
    waiting = Run.objects.filter(deployment=deployment, status="waiting", workflow=deployment.version.workflow_id)
    behind = with_versions(waiting.exclude(rollout=deployment.rollout_id))
    mover = _Mover(actor, deployment, move)
    return paginate(
        behind if only is None else behind.filter(id__in=only), cursor, order=["created_at", "id"], show=mover
    )


class _Mover:
    def __init__(self, actor: Actor, deployment: Deployment, move: bool) -> None:
        self._actor = actor
        self._deployment = deployment
        self._move = move
        self._plan = plan_for(deployment.version_id, deployment.version.hash, {})
        self._tools = known_tools(actor.workspace_id)

    def __call__(self, run: Run) -> MoveOut:
        try:
            found = self._try(run)
        except Refusal as refusal:
            found = Divergence("history", None, refusal.detail)
        facts = {"moved": self._move and found is None, "misfit": shown(found) if found else None}
        return MoveOut(run=run.id, version=run.version.number, created_at=run.created_at, **facts)

    def _try(self, run: Run) -> Divergence | None:
        require_holders(self._plan, run.workspace_id, run.invoker, self._deployment.version.author)
        past = recorded(run)
        setup = past.bound(self._deployment.rollout.bindings)
        if found := asyncio.run(misfit(past.recording, self._plan, setup, self._tools)):
            return found
        return self._commit(run, past.recording.state) if self._move else None

    @transaction.atomic
    def _commit(self, run: Run, checked: RunState) -> Divergence | None:
        row, deployment = Run.objects.filter(id=run.id, status="waiting"), self._deployment
        if mailbox.locked(row) is None:
            return _MOVED_ON
        facts = {"version": deployment.version.number, "from": run.version.number, "by": self._actor.username}
        given = checked.scopes[ROOT].input
        if not same_json(filled := self._plan.root.accept_input(given), given):
            facts["input"] = filled
        if (event := next_event(run.id.hex, "run.moved", **facts))["seq"] != checked.seq + 1:
            return _MOVED_ON
        append_events(run.id.hex, [event])
        row.update(version=deployment.version_id, rollout=deployment.rollout_id)
        Snapshot.objects.filter(run=run).delete()
        record(self._actor, "run.moved", run.id, deployment=deployment.name, version=deployment.version.number)
        return None
