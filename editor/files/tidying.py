"""Deletes uploads that nothing has come to use."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from django.apps import apps
from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from editor.fields import JsonTextField
from editor.files.models import StoredFile
from editor.files.services import FILE_ID, delete_content
from editor.runs.models import Blob, Commit, Run
from editor.runs.storage.codec import unpack
from editor.triggers.models import Delivery, Upload

REVIEW_SECONDS = 1800


def delete_unused_files() -> None:
    """A file that is due for review is kept from then on if anything mentions its id."""
    due = StoredFile.objects.filter(review_at__lte=timezone.now())
    if not (files := list(due)):
        return
    unmentioned = {file.sha256 for file in files}
    # Columns first: what leaves a mailbox meanwhile is in a journal by the time that those are read.
    for text in chain(_json_columns(), _journals(since=min(file.created_at for file in files))):
        unmentioned.difference_update(re.findall(FILE_ID, text))
        if not unmentioned:
            break
    for file in files:
        if file.sha256 not in unmentioned:
            StoredFile.objects.filter(pk=file.pk).update(review_at=None)
            continue
        with transaction.atomic():
            # The same content may have come again meanwhile. If it comes now, it waits for this row.
            if due.select_for_update().filter(pk=file.pk).first():
                _delete(file)


def _delete(file: StoredFile) -> None:
    Upload.objects.filter(trigger__workspace=file.workspace_id, sha256=file.sha256).delete()
    file.delete()
    delete_content(file.workspace_id, file.sha256)


def _json_columns() -> Iterator[str]:
    """Drafts, versions, test cases, inputs, answers, memory and the rest. A refused delivery is no use of a file."""
    for model in set(apps.get_models()) - {Delivery}:
        for field in model._meta.fields:
            if isinstance(field, JsonTextField):
                rows = model._base_manager.annotate(json_text=Cast(field.name, TextField()))
                yield from rows.filter(json_text__contains="fileId").values_list("json_text", flat=True).iterator(20)


def _journals(since: datetime) -> Iterator[str]:
    runs = Run.objects.exclude(ended_at__lt=since)
    commits = Commit.objects.filter(run__in=runs).values_list("events", flat=True).iterator(200)
    blobs = Blob.objects.filter(run__in=runs).values_list("value", flat=True).iterator(20)
    return map(unpack, chain(commits, blobs))
