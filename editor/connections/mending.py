"""Asks again the toolsets that block a deployment. It starts no runs, so no worker would see that they were mended."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from editor.connections.listing import refresh_tool_lists
from editor.connections.models import ToolList
from editor.deployments.models import Deployment, Rollout
from editor.deployments.supply import Supply
from editor.deployments.terms import Terms
from editor.deployments.validation import shortages
from editor.inbox.models import Request

RELIST_SECONDS = 30
RECENTLY = timedelta(seconds=RELIST_SECONDS - 5)


def relist_blocking_toolsets() -> None:
    """Any number of schedulers may do this at once."""
    rollouts: defaultdict[int, list[Rollout]] = defaultdict(list)
    for rollout in Rollout.objects.filter(_in_use()):
        rollouts[rollout.workspace_id].append(rollout)
    for workspace_id, its_own in rollouts.items():
        supply = Supply(workspace_id)
        blocking = {name for rollout in its_own for name in _blocking(Terms.of(rollout), supply)}
        refresh_tool_lists(workspace_id, [name for name in blocking if _claim(workspace_id, name)])


def _in_use() -> Q:
    """An earlier rollout counts while one of its runs waits for an answer."""
    asking = Request.objects.filter(workspace__in=Deployment.objects.values("workspace"), status=Request.Status.OPEN)
    return Q(id__in=Deployment.objects.values("rollout")) | Q(id__in=asking.values("run__rollout"))


def _blocking(terms: Terms, supply: Supply) -> set[str]:
    grants = (terms.grants[found.grant] for found in shortages(terms, supply) if found.grant and found.blocks_runs)
    return {grant.name.partition("/")[0] for grant in grants}


def _claim(workspace_id: int, name: str) -> bool:
    now = timezone.now()
    lists = ToolList.objects.filter(toolset__workspace_id=workspace_id, toolset__name=name).values_list("pk", flat=True)
    # The condition is on the row that is written, so that PostgreSQL checks it again after waiting for the lock.
    return bool(ToolList.objects.filter(pk__in=list(lists), asked_at__lt=now - RECENTLY).update(asked_at=now))
