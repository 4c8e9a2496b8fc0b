"""The history as one file, read a page at a time."""

import csv
import io
import json
import re
from collections.abc import AsyncIterator, Iterable

from django.db.models import QuerySet

from editor.database import in_database
from editor.inbox.history import ORDER, show_entry
from editor.inbox.models import Entry
from editor.inbox.shapes import EntryOut
from editor.paging import paginate
from runtime.language.data import Json, JsonObject

# Where lists are split at ";", a spreadsheet misses the quotes, so a cell can also start inside the text.
_BEFORE_FORMULA = re.compile(r"(^|[;\r\n])(?=[ \t\"]{0,100}[=+\-@\uff1d\uff0b\uff0d\uff20])|^(?=\s)")


async def as_json(entries: QuerySet[Entry]) -> AsyncIterator[str]:
    yield '{"items": ['
    separator = "\n"
    async for page in _pages(entries):
        yield separator + ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in page)
        separator = ",\n"
    yield "\n]}\n"


async def as_csv(entries: QuerySet[Entry]) -> AsyncIterator[str]:
    # Without the mark, Excel does not read the file as UTF-8.
    yield "\ufeff" + _lines([EntryOut.model_fields])
    async for page in _pages(entries):
        yield _lines(entry.values() for entry in page)


async def _pages(entries: QuerySet[Entry]) -> AsyncIterator[list[JsonObject]]:
    cursor: str | None = ""
    while cursor is not None:
        page = await in_database(paginate, entries, cursor, order=ORDER, show=show_entry)
        yield [entry.model_dump(mode="json") for entry in page.items]
        cursor = page.next


def _lines(rows: Iterable[Iterable[Json]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Json) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _BEFORE_FORMULA.sub(r"\g<0>'", text.replace("\0", ""))
