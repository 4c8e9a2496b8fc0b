"""Options that local and remote commands read alike."""

import json
import sys
from pathlib import Path

from editor.cli.output import CommandError
from runtime.language.data import Json
from runtime.language.plain import ValueFault, copy_json


def read_json(option: str, given: str) -> Json:
    """`@FILE` reads a file, and `@-` standard input."""
    text = sys.stdin.buffer.read() if given == "@-" else Path(given[1:]).read_bytes() if given[:1] == "@" else given
    try:
        value = copy_json(json.loads(text))
        json.dumps(value, ensure_ascii=False).encode()  # Refuses half of a surrogate pair.
    except (ValueError, RecursionError, ValueFault) as error:
        detail = f"""{option} is not JSON: {str(error).rstrip(".")}. Write it as '{{"key": "value"}}', or @FILE."""
        raise CommandError("invalid-input", detail) from None
    return value
