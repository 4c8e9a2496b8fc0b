import logging
from contextlib import suppress
from typing import Any
from uuid import UUID

from pythonjsonlogger.json import JsonFormatter

from editor.operations.logs import run_of
from runtime.times import moment

# Other extras are left out: libraries put requests and task arguments there, and only messages are redacted.
EXTRAS = ("event", "workflow", "node", "code")


class JsonLines(JsonFormatter):
    def add_fields(self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]) -> None:
        log_data |= {"time": moment(record.created), "level": record.levelname.lower(), "logger": record.name}
        log_data["message"] = record.getMessage()
        with suppress(ValueError):
            log_data["run_id"] = str(UUID(run_of(record) or ""))
        log_data |= {name: value for name in EXTRAS if (value := getattr(record, name, None))}
        if traceback := message_dict.get("exc_info"):
            log_data["traceback"] = traceback
