"""From a request's body to plain data."""

from contextlib import suppress
from io import BytesIO

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParserError
from pydantic_core import from_json

from editor.files.services import MOST_FILE_BYTES, Arrival, uploaded
from editor.rest.problems import Refusal
from runtime.language.data import Json, JsonObject
from runtime.language.schemas import referenced

MULTIPART = "multipart/form-data"
FORM = "application/x-www-form-urlencoded"
_FLAGS = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


def read_limited(request: HttpRequest, *, has_files: bool) -> bytes:
    most = MOST_FILE_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if len(raw := request.read(most + 1)) > most:
        raise Refusal(413, "too-large", f"The body may be at most {most // 2**20} MiB.")
    return raw


def parse_body(request: HttpRequest, raw: bytes, schema: Json) -> tuple[Json, list[Arrival]]:
    """A form has only text, so its fields take the types that `schema` gives them."""
    kind = request.content_type or ""
    try:
        if kind == MULTIPART:
            return _multipart(request, raw, schema)
        text = raw.decode(request.encoding or "utf-8").removeprefix("\ufeff")
        # `curl -d` calls its JSON a form.
        if kind.endswith(("/json", "+json")) or (kind in (FORM, "") and text.lstrip().startswith(("{", "["))):
            return from_json(text.strip() or "{}", allow_inf_nan=False), []
        return (typed(dict(QueryDict(text).lists()), schema) if kind == FORM else text or {}), []
    except (ValueError, LookupError, MultiPartParserError, SuspiciousOperation) as error:
        raise Refusal(400, "bad-request", f"The body cannot be read as {kind or 'text'}: {error}") from error


def _multipart(request: HttpRequest, raw: bytes, schema: Json) -> tuple[Json, list[Arrival]]:
    texts, uploads = request.parse_file_upload(request.META | {"CONTENT_LENGTH": len(raw)}, BytesIO(raw))
    fields: dict[str, list[Json]] = dict(texts.lists())
    files = [(name, uploaded(upload)) for name, several in uploads.lists() for upload in several]
    for name, file in files:
        fields.setdefault(name, []).append(file.reference)
    return typed(fields, schema), [file for _, file in files]


def typed(fields: dict[str, list[Json]], schema: Json) -> JsonObject:
    properties = _resolved(schema, schema).get("properties", {})
    result = {}
    for name, values in fields.items():
        wanted = _resolved(schema, properties.get(name))
        if "array" in _types(wanted):
            result[name] = [_converted(value, _resolved(schema, wanted.get("items"))) for value in values if value]
        elif len(values) > 1:
            result[name] = values
        elif values[0] != "" or (wanted.get("format") is None and "string" in (_types(wanted) or ["string"])):
            result[name] = _converted(values[0], wanted)
    return result


def _resolved(root: Json, schema: Json) -> JsonObject:
    if not isinstance(schema, dict):
        return {}
    return target | schema if isinstance(target := referenced(root, schema), dict) else schema


def _types(schema: JsonObject) -> list[str]:
    given = schema.get("type", [])
    return [given] if isinstance(given, str) else list(given)


def _converted(value: Json, schema: JsonObject) -> Json:
    """Text that does not convert stays, for the schema to refuse by name."""
    types = _types(schema)
    if not isinstance(value, str) or not types or "string" in types:
        return value
    if "boolean" in types:
        return _FLAGS.get(value.strip().lower(), value)
    with suppress(ValueError):
        return from_json(value, allow_inf_nan=False)
    return value
