"""Applies retention settings, a few runs to a transaction so that other writers never wait long."""

import logging
import re
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from editor.files.models import StoredFile
from editor.files.services import FILE_ID
from editor.files.tidying import journal_texts
from editor.operations.models import Retention
from editor.operations.retention import expired
from editor.runs.models import Run
from editor.triggers.models import Delivery

logger = logging.getLogger(__name__)

T = TypeVar("T")

RUNS_AT_ONCE = 100
PAUSE_SECONDS = 0.05
INTERVAL = timedelta(hours=1)


def prune_due() -> None:
    """Any number of schedulers may do this at once."""
    for retention in Retention.objects.filter(due_at__lte=timezone.now()):
        still_due = Retention.objects.filter(pk=retention.pk, due_at=retention.due_at)
        if still_due.update(due_at=timezone.now() + INTERVAL):
            _prune(retention.pk)


def _prune(retention_id: int) -> None:
    row, deleted = Retention.objects.filter(pk=retention_id), 0
    # Read afresh for each batch, so that a change of mind stops it.
    while (retention := row.first()) and (count := _delete_batch(retention)):
        deleted += count
        time.sleep(PAUSE_SECONDS)
    row.update(applied_at=timezone.now())
    if retention and deleted:
        logger.info("Retention deleted %d runs of workspace %d.", deleted, retention.workspace_id)


def _delete_batch(retention: Retention) -> int:
    oldest = list(expired(retention).order_by("created_at").values_list("id", flat=True)[:RUNS_AT_ONCE])
    if not oldest:
        return 0
    files = files_of(retention.workspace_id, oldest)
    with transaction.atomic():
        unlocked = Run.objects.filter(id__in=oldest).select_for_update(skip_locked=True)
        run_ids = list(unlocked.values_list("id", flat=True))
        Delivery.objects.filter(run__in=run_ids).delete()  # Each holds what came in.
        Run.objects.filter(id__in=run_ids).only("id").delete()
        release_files(files)
        Retention.objects.filter(pk=retention.pk).update(deleted=F("deleted") + len(run_ids))
    return len(run_ids)


def files_of(workspace_id: int, run_ids: list[UUID]) -> list[int]:
    """The keys of the stored files that these runs' journals mention."""
    stored = StoredFile.objects.in_workspace(workspace_id)
    if not stored.exists():
        return []
    journals = journal_texts(Run.objects.filter(id__in=run_ids))
    mentioned = {file_id for text in journals for file_id in re.findall(FILE_ID, text)}
    return [
        key for some in _slices(list(mentioned)) for key in stored.filter(sha256__in=some).values_list("pk", flat=True)
    ]


def release_files(keys: list[int]) -> None:
    """Other runs may hold the same content, so a file goes only once a review finds nothing that mentions it."""
    for some in _slices(keys):
        StoredFile.objects.filter(pk__in=some).exclude(review_at__gt=timezone.now()).update(review_at=timezone.now())


def _slices(values: list[T]) -> Iterator[list[T]]:
    """SQLite takes only so many parameters."""
    return (values[start : start + 500] for start in range(0, len(values), 500))
