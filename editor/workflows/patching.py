"""JSON Patch, within the limits that a workflow file has."""

import json
from textwrap import shorten

from jsonpatch import JsonPatch, JsonPatchException
from jsonpointer import JsonPointerException, resolve_pointer

from editor.rest.problems import Refusal
from editor.workflows.long_numbers import LongNumbers, long_numbers
from runtime.language.data import Json, JsonObject
from runtime.language.plain import ValueFault, copy_json
from runtime.language.yaml_text import MAX_TEXT

_FIX = "Split the workflow, or move data out of it."
_TOO_DEEP = "The patch nests the document too deeply."


def patched(document: JsonObject, patch: list[JsonObject]) -> Json:
    """May change `document`, even when it refuses."""
    copied = 0
    for index, operation in enumerate(patch):
        try:
            # A few copies can double a document many times over, so they are counted before they are made.
            if operation.get("op") == "copy":
                copied += _size(resolve_pointer(document, operation.get("from", "")))
            if copied > MAX_TEXT:
                raise _too_large(f"The patch copies more than {MAX_TEXT // 1_000_000} MB. {_FIX}")
            document = JsonPatch([operation]).apply(document, in_place=True)
        except RecursionError as error:
            raise _too_large(_TOO_DEEP) from error
        except (JsonPatchException, JsonPointerException, TypeError) as error:
            detail = f"patch[{index}] cannot be applied, so nothing was saved: {shorten(str(error), 200)}"
            raise Refusal(422, "invalid-patch", detail) from error
    return within_limits(document)


def unrounded(document: JsonObject, patch: list[JsonObject]) -> list[JsonObject]:
    """A browser's patch, with the digits that it could not hold."""
    try:
        if not any(long_numbers(patch)):
            return patch
        known = LongNumbers(document)
        return [known.restored(each, {"value": _value_at(document, each.get("path"))}) for each in patch]
    except RecursionError as error:
        raise _too_large(_TOO_DEEP) from error


def _value_at(document: JsonObject, path: Json) -> Json:
    try:
        return resolve_pointer(document, path)
    except (JsonPointerException, TypeError):
        return None


def within_limits(document: Json) -> Json:
    try:
        document = copy_json(document)
    except ValueFault as fault:
        raise _too_large(f"The document cannot be saved: {fault}") from fault
    if _size(document) > MAX_TEXT:
        raise _too_large(f"The document would be larger than {MAX_TEXT // 1_000_000} MB. {_FIX}")
    return document


def _size(value: Json) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _too_large(detail: str) -> Refusal:
    return Refusal(422, "too-large", detail)
