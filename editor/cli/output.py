"""What commands print: results on standard output, failures as plain sentences."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from runtime.language.data import Json, JsonObject

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


class CommandError(Exception):
    """Ends a command with exit status 1. `extra` is added to the JSON form."""

    def __init__(self, code: str, detail: str, **extra: Json) -> None:
        super().__init__(detail)
        self.document = {"code": code, "detail": detail, **extra}


def show(document: Json, text: str, *, as_json: bool) -> None:
    print(json.dumps(document, indent=2) if as_json else harmless(text))


def show_list(items: Iterable[JsonObject], columns: Sequence[str], *, as_json: bool) -> None:
    items = list(items)
    headings = [re.sub("([A-Z])", r" \1", column) for column in columns]
    show({"items": items}, table(headings, ([_cell(item[key]) for key in columns] for item in items)), as_json=as_json)


def _cell(value: Json) -> object:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return re.sub(r"^([\d-]{10})T([\d:]{8})[\d.]*(Z|\+00:00)$", r"\1 \2Z", value) if isinstance(value, str) else value


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "There are none.") -> str:
    """Aligned columns, one line a row."""
    lines = [[one_line("" if cell is None else str(cell)) for cell in row] for row in rows]
    if not lines:
        return empty
    lines.insert(0, [heading.upper() for heading in headings])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def one_line(text: str) -> str:
    return " ".join(harmless(text).split())


def harmless(text: str, instead: str = " ") -> str:
    """Without the control characters by which a user's or a model's text could drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", instead, text)


def report_failure(error: Exception, *, as_json: bool) -> None:
    failure = error if isinstance(error, CommandError) else _explain(error)
    print(harmless(str(failure)), file=sys.stderr)
    if as_json:
        print(json.dumps(failure.document, indent=2))


def _explain(error: Exception) -> CommandError:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    from editor.rest.problems import Refusal

    match error:
        case Refusal():
            return CommandError(error.code, error.detail, **error.extra)
        case ImproperlyConfigured():
            return CommandError("settings", str(error))
        case DatabaseError():
            return CommandError("database", f"The database failed: {error}. Check DATABASE_URL or FLOWYARD_DATA.")
        case OSError():
            return CommandError("system", f"{error.filename or 'The system'}: {error.strerror or error}.")
    return CommandError("internal", f"Unexpected failure: {error!r}. Set FLOWYARD_TRACEBACK=1 to see where.")
