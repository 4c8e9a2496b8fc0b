"""A long list as one CSV or JSON file, read a page at a time."""

import csv
import io
import json
import re
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, Literal

from django.http import StreamingHttpResponse

from editor.db.calls import in_database
from editor.rest.paging import Page
from editor.rest.shapes import Out
from runtime.language.data import Json, JsonObject

Format = Literal["csv", "json"]
ReadPage = Callable[[str], Page[Any]]

_FILE_SCHEMAS = {"text/csv": {"schema": {"type": "string"}}, "application/json": {"schema": {"type": "object"}}}
A_FILE = {"responses": {200: {"content": _FILE_SCHEMAS}}}
"""For `openapi_extra`."""

# Where lists are split at ";", a spreadsheet misses the quotes, so a cell can also start inside the text.
_BEFORE_FORMULA = re.compile(r"(^|[;\r\n])(?=[ \t\"]{0,100}[=+\-@\uff1d\uff0b\uff0d\uff20])|^(?=\s)")


def as_file(name: str, format: Format, shape: type[Out], read_page: ReadPage) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format}"'}
    if format == "json":
        return StreamingHttpResponse(_as_json(read_page), content_type="application/json", headers=headers)
    return StreamingHttpResponse(_as_csv(shape, read_page), content_type="text/csv; charset=utf-8", headers=headers)


async def _as_json(read_page: ReadPage) -> AsyncIterator[str]:
    yield '{"items": ['
    separator = "\n"
    async for page in _pages(read_page):
        yield separator + ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in page)
        separator = ",\n"
    yield "\n]}\n"


async def _as_csv(shape: type[Out], read_page: ReadPage) -> AsyncIterator[str]:
    # Without the mark, Excel does not read the file as UTF-8.
    yield "\ufeff" + _lines([shape.model_fields])
    async for page in _pages(read_page):
        yield _lines(entry.values() for entry in page)


async def _pages(read_page: ReadPage) -> AsyncIterator[list[JsonObject]]:
    cursor: str | None = ""
    while cursor is not None:
        page: Page[Any] = await in_database(read_page, cursor)
        yield [entry.model_dump(mode="json") for entry in page.items]
        cursor = page.next


def _lines(rows: Iterable[Iterable[Json]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Json) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _BEFORE_FORMULA.sub(r"\g<0>'", text.replace("\0", ""))
