"""Encrypts every stored secret afresh, so that an earlier key can be thrown away."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.apps import apps
from django.db import models, transaction

from editor.connections.models import ENTRY_ROWS, EntryRow
from editor.connections.sealing import SealedTextField, UnreadableSecret
from editor.signin.second_factor import reseal_authenticator


@dataclass(slots=True)
class Resealed:
    count: int = 0
    unreadable: list[str] = field(default_factory=list)


def reseal() -> Resealed:
    """For all workspaces, and safe while the server runs: each row is locked while it is rewritten."""
    done = Resealed()
    for model, rewrite in _holders():
        for pk in list(model._base_manager.values_list("pk", flat=True)):
            try:
                with transaction.atomic():
                    done.count += rewrite(model._base_manager.select_for_update().filter(pk=pk))
            except UnreadableSecret:
                done.unreadable.append(_named(model, pk))
    return done


def _holders() -> Iterator[tuple[type[models.Model], Callable[[models.QuerySet[Any]], int]]]:
    yield from ((row_type, _rewrite_entry) for row_type in ENTRY_ROWS)
    yield apps.get_model("mfa.Authenticator"), reseal_authenticator
    for model in apps.get_models():
        if columns := [column.name for column in model._meta.fields if isinstance(column, SealedTextField)]:
            yield model, partial(_rewrite_columns, columns)


def _rewrite_entry(rows: models.QuerySet[EntryRow]) -> int:
    for row in rows:
        row.entry = row.entry
        return rows.update(sealed=row.sealed)
    return 0


def _rewrite_columns(columns: list[str], rows: models.QuerySet[Any]) -> int:
    return sum(rows.update(**plain) for plain in rows.values(*columns))


def _named(model: type[models.Model], pk: object) -> str:
    has_name = any(column.name == "name" for column in model._meta.fields)
    name = model._base_manager.values_list("name", flat=True).get(pk=pk) if has_name else pk
    return f"{model._meta.verbose_name} {name}"
