"""Headers that a toolset takes from the run's context, which no model can write to."""

import re
from collections.abc import Mapping

from providers.tools.source import ToolError
from runtime.language.data import Json, JsonObject
from runtime.language.values import as_text

# Space at either end would be dropped on the way, making two different values one.
UNSENDABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]|^\s|\s$")
LONGEST_VALUE = 8000


def context_headers(owner: str, keys: Mapping[str, str], context: JsonObject) -> dict[str, str]:
    """A call never leaves without one of them, since its server might then act for everybody."""
    return {header: _value(owner, header, key, context) for header, key in keys.items()}


def _value(owner: str, header: str, key: str, context: JsonObject) -> str:
    value: Json = context
    path = key.removeprefix("context.")
    for part in path.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    sends = f"{owner} sends context.{path} as the header {header}"
    if value is None or value == "":
        raise ToolError(f"{sends}, and this run has none. Start the run with it in its context.")
    text = as_text(value)
    if isinstance(value, dict | list) or UNSENDABLE.search(text) or len(text) > LONGEST_VALUE:
        raise ToolError(f"{sends}, so it must be one line of text, with no space at either end.")
    return text
