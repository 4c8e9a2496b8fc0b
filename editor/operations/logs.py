"""The LOGGING setting, and the run that a line is about."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from django.core.exceptions import ImproperlyConfigured

from editor import environment

_FORMATTERS = {
    "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
    "json": {"()": "editor.operations.json_lines.JsonLines"},
}
_KEY_IN_A_PATH = re.compile(r"(/(?:webhook|form|chat|invitations|first-admin|reset/key)/)[\w-]{20,}")
_driving: ContextVar[list[str] | None] = ContextVar("driving", default=None)


@contextmanager
def about_run(run_id: str) -> Iterator[None]:
    """Whatever is logged within, by any task that it starts too, carries the run's id."""
    held = [run_id]
    token = _driving.set(held)
    try:
        yield
    finally:
        # A pooled session that this run opened has a copy of the context, and outlives the run.
        held.clear()
        _driving.reset(token)


def run_of(record: logging.LogRecord) -> str | None:
    """From `extra={"run_id": …}`, the request that failed, or the run that is being driven."""
    route = getattr(getattr(record, "request", None), "resolver_match", None)
    named = getattr(record, "run_id", None) or (route and route.kwargs.get("run_id"))
    return str(named) if named else next(iter(_driving.get() or ()), None)


def without_keys(record: logging.LogRecord) -> bool:
    """Django and daphne name the path of a request that fails, and some paths are all that it takes to get in."""
    with suppress(Exception):  # A bad format is left for the handler, which reports it without raising.
        record.msg, record.args = _KEY_IN_A_PATH.sub(r"\1[redacted]", record.getMessage()), None
    return True


def _choice(name: str, default: str, *choices: str) -> str:
    if (value := environment.text(name).lower() or default) not in choices:
        raise ImproperlyConfigured(f'{name} is "{value}". Set it to one of: {", ".join(choices)}.')
    return value


FORMAT = _choice("FLOWYARD_LOG_FORMAT", "text", *_FORMATTERS)
_LEVEL = _choice("FLOWYARD_LOG_LEVEL", "info" if FORMAT == "json" else "warning", "debug", "info", "warning", "error")
# Below a warning, libraries log addresses and bodies.
_LIBRARIES = "ERROR" if _LEVEL == "error" else "WARNING"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {FORMAT: _FORMATTERS[FORMAT]},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": FORMAT, "filters": [without_keys]}},
    "root": {"handlers": ["console"], "level": _LIBRARIES},
    "loggers": {
        "editor": {"level": _LEVEL.upper()},
        "django": {"handlers": [], "level": _LIBRARIES},
        # A 4xx is the caller's business, and already told to them.
        "django.request": {"level": "ERROR"},
    },
}
