"""Deletes uploads that nothing has come to use."""

import re
from collections.abc import Iterator
from itertools import chain

from django.apps import apps
from django.db import transaction
from django.db.models import Model, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from editor.db.fields import JsonTextField
from editor.files.models import StoredFile
from editor.files.services import FILE_ID, delete_content
from editor.runs.models import Blob, Commit, Run
from editor.runs.storage.codec import unpack
from editor.triggers.models import Upload

REVIEW_SECONDS = 1800
_HISTORY = ("inbox.Entry", "audit.AuditEntry", "triggers.Delivery")
"""These outlast a run or tell of a refusal, and are no use of a file."""
_OWNERS = ("workspace", "run", "workflow", "deployment", "trigger")


def delete_unused_files() -> None:
    """A file that is due for review is kept from then on if anything in its workspace mentions its id."""
    due = StoredFile.objects.filter(review_at__lte=timezone.now())
    for workspace_id in set(due.values_list("workspace", flat=True)):
        files = list(due.filter(workspace=workspace_id))
        unused = _unmentioned(workspace_id, files)
        for file in files:
            # One that has come again meanwhile has another time.
            unchanged = StoredFile.objects.filter(pk=file.pk, review_at=file.review_at)
            with transaction.atomic():
                if file.sha256 not in unused:
                    unchanged.update(review_at=None)
                elif unchanged.select_for_update().first():
                    _delete(file)


def _delete(file: StoredFile) -> None:
    Upload.objects.filter(trigger__workspace=file.workspace_id, sha256=file.sha256).delete()
    file.delete()
    delete_content(file.workspace_id, file.sha256)


def _unmentioned(workspace_id: int, files: list[StoredFile]) -> set[str]:
    ids, since = {file.sha256 for file in files}, min((file.created_at for file in files), default=timezone.now())
    runs = Run.objects.in_workspace(workspace_id).exclude(ended_at__lt=since)
    # Columns on both sides: meanwhile a mention may move from a mailbox to a journal, or from a journal to a pin.
    for text in chain(_json_columns(workspace_id), journal_texts(runs), _json_columns(workspace_id)):
        ids.difference_update(re.findall(FILE_ID, text))
        if not ids:
            break
    return ids


def _json_columns(workspace_id: int) -> Iterator[str]:
    """Drafts, versions, test cases, inputs, answers, memory and the rest."""
    for model in apps.get_models():
        for field in () if model._meta.label in _HISTORY else model._meta.fields:
            if isinstance(field, JsonTextField):
                rows = model._base_manager.filter(**_within(model, workspace_id))
                texts = rows.annotate(json_text=Cast(field.name, TextField())).values_list("json_text", flat=True)
                yield from texts.filter(json_text__regex=FILE_ID).iterator(20)


def _within(model: type[Model], workspace_id: int) -> dict[str, int]:
    """Empty if the way to its workspace is not known, since to keep a file is the safe mistake."""
    required = {field.name for field in model._meta.fields if field.is_relation and not field.null}
    owner = next((name for name in _OWNERS if name in required), None)
    return {owner if owner == "workspace" else f"{owner}__workspace": workspace_id} if owner else {}


def journal_texts(runs: QuerySet[Run]) -> Iterator[str]:
    commits = Commit.objects.filter(run__in=runs).values_list("events", flat=True).iterator(200)
    blobs = Blob.objects.filter(run__in=runs).values_list("value", flat=True).iterator(20)
    return map(unpack, chain(commits, blobs))
