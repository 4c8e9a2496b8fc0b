"""Renews a worker's leases and looks for news of its runs, on a thread that busy runs cannot hold up."""

import asyncio
import time

from django.conf import settings

from editor.runs.models import Run
from editor.runs.storage import leases
from editor.runs.worker.runner import Runner

BEAT_SECONDS = 0.25
RENEW_SECONDS = settings.LEASE_SECONDS / 4


def beat(runner: Runner) -> None:
    journals = {run_id: driven.journal for run_id, driven in runner.runs.copy().items()}
    held = {run_id: journal for run_id, journal in journals.items() if journal and journal.claim.is_held}
    if not held:
        return
    now = time.monotonic()
    if any(now - journal.renewed_at > RENEW_SECONDS for journal in held.values()):
        for run_id in leases.renew(runner.owner, list(held)):
            held[run_id].renewed_at = now
    _pass_on_news(runner)


def _pass_on_news(runner: Runner) -> None:
    """A nudge may have gone to another worker, and a changed policy must reach runs that are under way."""
    owned = Run.objects.filter(owner=runner.owner)
    for run_id in owned.filter(mail__gt=0).values_list("id", flat=True):
        runner.loop.call_soon_threadsafe(runner.notice_mail, run_id.hex)
    for workspace_id, revision in owned.values_list("workspace_id", "workspace__config_revision").distinct():
        asyncio.run_coroutine_threadsafe(runner.connections.at_revision(workspace_id, revision), runner.loop)
