"""Whether queued work is being consumed, which a worker's being alive does not tell."""

from django.db.models import Count, Q
from pydantic import Field

from editor.runs.models import Run
from editor.shapes import Out

# The scheduler's nudges come 3, 6 and 12 s after a run was queued.
NUDGES_OF_A_STALLED_RUN = 3


class QueueHealth(Out):
    queued: int
    running: int
    stalled: int = Field(description="Runs that no worker has taken, although they were offered again and again.")


def queue_health(workspace_id: int) -> QueueHealth:
    runs = Run.objects.in_workspace(workspace_id)
    queued = runs.filter(wake_at__isnull=False, status="queued").aggregate(
        queued=Count("id"), stalled=Count("id", filter=Q(nudges__gte=NUDGES_OF_A_STALLED_RUN, is_limited=False))
    )
    return QueueHealth(running=runs.filter(owner__isnull=False).count(), **queued)
