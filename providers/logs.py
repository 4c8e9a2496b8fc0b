"""Keeps secrets out of this process's log, whoever writes to it: a traceback or a library may quote one."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from providers.redaction import Redactor

_redactors: WeakKeyDictionary[object, Redactor] = WeakKeyDictionary()
_in_force: list[Redactor] = []


def redact_logs(owner: object, redactor: Redactor) -> None:
    """For as long as `owner` lives, or until it names another redactor."""
    global _in_force
    _install()
    _redactors[owner] = redactor
    # Replaced whole, since any thread may be logging.
    _in_force = [found for each in _redactors.keyrefs() if (live := each()) and (found := _redactors.get(live))]


@cache
def _install() -> None:
    make: Callable[..., logging.LogRecord] = logging.getLogRecordFactory()
    logging.setLogRecordFactory(lambda *args, **kwargs: _cleaned(make(*args, **kwargs)))


def _cleaned(record: logging.LogRecord) -> logging.LogRecord:
    try:
        message = record.getMessage()
    except Exception:  # Left for the handler, which reports a bad format without raising.
        return record
    if (redacted := _redacted(message)) != message:
        record.msg, record.args = redacted, None
    failure: Any = record.exc_info
    if failure and (redacted := _redacted(trace := logging.Formatter().formatException(failure))) != trace:
        record.exc_info, record.exc_text = None, redacted
    return record


def _redacted(text: str) -> str:
    for redactor in _in_force:
        text = redactor.text(text)
    return text
