"""What commands print: results on standard output, failures as plain sentences."""

import json
import sys
from typing import Annotated

import typer

from runtime.language.data import Json

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


class CommandError(Exception):
    """Ends a command with exit status 1. `extra` is added to the JSON form."""

    def __init__(self, code: str, detail: str, **extra: Json) -> None:
        super().__init__(detail)
        self.document = {"code": code, "detail": detail, **extra}


def show(document: Json, text: str, *, as_json: bool) -> None:
    print(json.dumps(document, indent=2) if as_json else text)


def report_failure(error: Exception, *, as_json: bool) -> None:
    failure = error if isinstance(error, CommandError) else _explain(error)
    print(failure, file=sys.stderr)
    if as_json:
        print(json.dumps(failure.document, indent=2))


def _explain(error: Exception) -> CommandError:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    from editor.problems import Refusal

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
