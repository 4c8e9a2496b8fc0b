"""Results that fit in a model's context."""

import json

from jsonpointer import JsonPointerException, resolve_pointer

from editor.rest.problems import Refusal
from runtime.language.data import Json, JsonObject

MOST_CHARACTERS = 60_000
_CUT = "This result was too large, and is cut where you see …. Ask for less, or for one part with `path`."


def as_text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def present(fields: JsonObject) -> JsonObject:
    """Without the fields that say nothing."""
    return {key: value for key, value in fields.items() if value is not None and value not in ("", [], {})}


def bounded(result: JsonObject) -> JsonObject:
    if len(as_text(result)) <= MOST_CHARACTERS:
        return result
    # The small fields first, so that a handle or a revision is never what goes.
    by_size = dict(sorted(result.items(), key=lambda field: len(as_text(field[1]))))
    return {"cut": _CUT, **shortened(by_size, MOST_CHARACTERS - 1000)}


def shortened(value: Json, room: int) -> Json:
    """Its beginning, in at most about `room` characters of JSON, marked where it is cut."""
    size = len(as_text(value))
    if size <= room or not isinstance(value, str | list | dict):
        return value
    if isinstance(value, str):
        kept = max(room, 0)
        while (excess := len(as_text(value[:kept])) - room) > 0 and kept:
            kept = max(kept - max(excess // 6, 1), 0)  # An escape takes at most six characters.
        return f"{value[:kept]}… {len(value) - kept} more characters"
    is_map = isinstance(value, dict)
    parts: dict[Json, Json] = {}
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        if (room := room - (len(as_text(key)) + 2 if is_map else 1)) <= 0:
            parts["…"] = f"… {len(value) - len(parts)} more"
            break
        parts[key] = shortened(part, room)
        room -= len(as_text(parts[key]))
    return parts if is_map else list(parts.values())


def part_at(value: Json, path: str) -> Json:
    try:
        return resolve_pointer(value, path.removesuffix("/-"))
    except JsonPointerException as error:
        detail = f'There is nothing at "{path[:200]}". `path` is a JSON Pointer, such as /nodes/0.'
        raise Refusal(404, "not-found", detail) from error
