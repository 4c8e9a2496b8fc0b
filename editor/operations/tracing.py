"""Turns OpenTelemetry on, if a collector is named. Otherwise none of it is imported."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from editor import environment
from runtime.engine.engine import Engine

if TYPE_CHECKING:
    from editor.operations.spans import RunTrace

logger = logging.getLogger(__name__)

ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

_begin_trace: Callable[[Engine], "RunTrace | None"] | None = None


def trace_of(engine: Engine) -> "RunTrace | None":
    return _begin_trace(engine) if _begin_trace else None


@contextmanager
def exporting_spans() -> Iterator[None]:
    """Sends what is left on the way out."""
    global _begin_trace
    exporter = None
    try:
        if any(map(environment.text, ENDPOINTS)):
            from editor.operations.spans import Exporter

            exporter = Exporter()
            _begin_trace = exporter.trace_of
    except ImportError:
        logger.warning("A collector is set in %s, but sending spans needs the extra flowyard[otel].", ENDPOINTS[0])
    yield
    if exporter:
        exporter.shut_down()
