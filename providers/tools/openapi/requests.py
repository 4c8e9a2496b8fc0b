"""From a tool's arguments to a request. Each value is escaped for its place, so none can reach into another."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

import httpx2

from providers.http.transport import merged_headers
from providers.tools.headers import UNSENDABLE
from providers.tools.openapi.operations import BODY, Operation, Parameter, is_json
from providers.tools.source import ToolError
from runtime.language.data import Json, JsonObject
from runtime.language.values import as_text

DELIMITERS = {"spaceDelimited": "%20", "pipeDelimited": "%7C"}


@dataclass(slots=True)
class Parts:
    path: str
    query: list[str] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    cookies: list[str] = field(default_factory=list)

    def add(self, parameter: Parameter, value: Json) -> None:
        value = json.dumps(value) if parameter.is_json else value
        match parameter.place:
            case "path":
                self.path = self.path.replace(f"{{{parameter.name}}}", _in_path(parameter, value))
            case "query":
                self.query += _pairs(parameter, value)
            case "cookie":
                self.cookies += _pairs(parameter, value)
            case "header":
                self.headers[parameter.name] = _in_header(parameter, value)


def build(
    client: httpx2.AsyncClient,
    base_url: str,
    operation: Operation,
    arguments: JsonObject,
    headers: httpx2.Headers,
    api_key: str | None,
) -> httpx2.Request:
    parts = _parts(operation, arguments)
    if api_key and operation.key_place:
        place, name = operation.key_place
        parts.add(Parameter(name, place, "form", True, False), api_key)
    if parts.cookies:
        headers["Cookie"] = "; ".join([*headers.get_list("Cookie"), *parts.cookies])
    base, _, base_query = base_url.partition("?")
    query = "&".join(filter(None, [base_query, *parts.query]))
    url = base.rstrip("/") + parts.path + (f"?{query}" if query else "")
    body = _body(operation, arguments)
    sent = merged_headers({"Accept": "application/json, */*;q=0.5"}, body.pop("headers", {}), parts.headers, headers)
    return client.build_request(operation.method, url, headers=sent, **body)


def _parts(operation: Operation, arguments: JsonObject) -> Parts:
    parts = Parts(operation.path)
    for argument, parameter in operation.parameters.items():
        if arguments.get(argument) is not None:
            parts.add(parameter, arguments[argument])
        elif parameter.place == "path":
            raise ToolError(f'{operation.tool.name} needs the argument "{argument}".')
    return parts


def _items(value: Json, explode: bool) -> list[tuple[str | None, str]]:
    """Texts, each with its key if it is to be written as `key=text`."""
    if isinstance(value, dict):
        pairs = [(key, as_text(item)) for key, item in value.items() if item is not None]
        return list(pairs) if explode else [(None, text) for pair in pairs for text in pair]
    return [(None, as_text(item)) for item in (value if isinstance(value, list) else [value])]


def _escaped(key: str | None, text: str) -> str:
    return quote(text, safe="") if key is None else f"{quote(key, safe='')}={quote(text, safe='')}"


def _pairs(parameter: Parameter, value: Json) -> list[str]:
    if parameter.style == "deepObject":
        return [_escaped(*pair) for pair in _bracketed(parameter.name, value)]
    items = _items(value, parameter.explode)
    if parameter.explode:
        return [_escaped(key or parameter.name, text) for key, text in items]
    joined = DELIMITERS.get(parameter.style, ",").join(_escaped(*item) for item in items)
    return [_escaped(parameter.name, "") + joined] if items else []


def _in_path(parameter: Parameter, value: Json) -> str:
    items = [_escaped(*item) for item in _items(value, parameter.explode)]
    if parameter.style == "matrix":
        text = "".join(f";{pair}" for pair in _pairs(parameter, value))
    elif parameter.style == "label":
        text = "." + ("." if parameter.explode else ",").join(items)
    else:
        text = ",".join(items)
    # Some servers decode %2F before they look for dot segments.
    if not text or {".", ".."} & set(text.replace("%5C", "%2F").split("%2F")):
        raise ToolError(f'"{parameter.name}" cannot be empty or hold "." or "..", which would lead to another path.')
    return text


def _in_header(parameter: Parameter, value: Json) -> str:
    text = ",".join(item if key is None else f"{key}={item}" for key, item in _items(value, parameter.explode))
    if UNSENDABLE.search(text):
        raise ToolError(f'"{parameter.name}" goes in a header, so it must be one line with no space at either end.')
    return text


def _bracketed(name: str, value: Json) -> Iterator[tuple[str, str]]:
    """`a[b][0]=c`, as APIs that take nested data in a form or query expect it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _bracketed(f"{name}[{key}]", item)
    elif value is not None:
        yield name, as_text(value)


def _body(operation: Operation, arguments: JsonObject) -> dict[str, Any]:
    """Arguments for `build_request`."""
    if (body := operation.body) is None:
        return {}
    fields = {name: value for name, value in arguments.items() if name not in operation.parameters}
    if not fields and not (body.is_required and body.is_spread):
        return {}
    value = fields if body.is_spread else fields.get(BODY)
    if is_json(body.media_type):
        media_type = "application/json" if "*" in body.media_type else body.media_type
        return {"content": json.dumps(value), "headers": {"Content-Type": media_type}}
    if body.media_type.startswith("multipart/") and isinstance(value, dict):
        return {"files": _multipart(operation, value)}
    content = urlencode(_form(operation, value)) if isinstance(value, dict) else as_text(value)
    return {"content": content, "headers": {"Content-Type": body.media_type}}


def _form(operation: Operation, fields: JsonObject) -> list[tuple[str, str]]:
    assert operation.body
    pairs: list[tuple[str, str]] = []
    for name, value in fields.items():
        is_flat = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
        repeats = is_flat and name not in operation.body.deep_fields
        pairs += [(name, as_text(item)) for item in value] if repeats else _bracketed(name, value)
    return pairs


def _multipart(operation: Operation, fields: JsonObject) -> list[tuple[str, tuple[str | None, bytes]]]:
    assert operation.body
    return [
        (name, (name if name in operation.body.file_fields else None, as_text(item).encode()))
        for name, value in fields.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
