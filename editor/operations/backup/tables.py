"""Any model's rows as JSON lists, the same from SQLite and PostgreSQL.

Models come from the migrations, not from today's code, so they describe the database as it was when it was copied.
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import date, time
from typing import Any

from django.db import connection, models
from django.db.migrations.state import ProjectState

Model = type[models.Model]

ROWS_AT_ONCE = 50
"""A row may be megabytes."""
BYTES_AT_ONCE = 2**20
LEFT_OUT = ("sessions.session", "signin.cacheentry", "operations.process")


def models_of(state: ProjectState) -> dict[str, Model]:
    found = (model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy)
    return {model._meta.db_table: model for model in found if model._meta.managed and _is_kept(model)}


def _is_kept(model: Model) -> bool:
    return model._meta.label_lower not in LEFT_OUT


def columns_of(model: Model) -> dict[str, Any]:
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def _as_stored(field: Any) -> Any:
    """Without a field's own conversions, so that secrets stay encrypted and JSON text stays as it was written."""
    is_custom = not field.is_relation and hasattr(field, "from_db_value")
    return getattr(models, field.get_internal_type())() if is_custom else field


def _encoded(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def read_rows(model: Model) -> Iterator[bytes]:
    encode = json.JSONEncoder(separators=(",", ":"), default=_encoded).encode
    columns = [
        field.attname
        if (stored := _as_stored(field)) is field
        else models.ExpressionWrapper(models.F(field.name), stored)
        for field in columns_of(model).values()
    ]
    for row in model._base_manager.order_by().values_list(*columns).iterator(ROWS_AT_ONCE):
        yield f"{encode(row)}\n".encode()


def insert_rows(model: Model, columns: list[str], lines: Iterable[str]) -> int:
    """In plain SQL, since the ORM would set times such as `updated_at` anew. Returns how many there were."""
    fields, quote, count = [_as_stored(columns_of(model)[name]) for name in columns], connection.ops.quote_name, 0
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        for batch in _batches(lines):
            rows = [_prepared(fields, json.loads(line), cursor.db) for line in batch]
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", rows)
            count += len(rows)
    return count


def _prepared(fields: list[Any], row: list[Any], database: Any) -> list[Any]:
    return [
        None if value is None else field.get_db_prep_save(field.to_python(value), database)
        for field, value in zip(fields, row, strict=True)
    ]


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line)) >= BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


def last_id(model: Model) -> int | None:
    if not (field := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            statement = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(statement, [model._meta.db_table, field.column])
        found: int | None = cursor.fetchone()[0]
    return found


def set_last_id(model: Model, value: int) -> None:
    assert model._meta.auto_field
    table, column = model._meta.db_table, model._meta.auto_field.column
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, value])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, column, value])
