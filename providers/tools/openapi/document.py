"""An OpenAPI 3.0 or 3.1 document, read from JSON or YAML."""

import json
from contextlib import suppress
from typing import Any

import yaml

from runtime.language.data import Json, JsonObject
from runtime.language.problems import InvalidWorkflow
from runtime.language.schemas import referenced
from runtime.language.yaml_builder import Builder

MOST_BYTES = 50_000_000
MOST_VALUES = 3_000_000
MOST_HOPS = 20


class BadDocument(Exception):
    """Its text finishes the sentence "The document …"."""


class Document:
    def __init__(self, content: bytes | str) -> None:
        if len(content) > MOST_BYTES:
            raise BadDocument(f"is over {MOST_BYTES:,} bytes.")
        self.data: JsonObject = _parse(content)
        if not isinstance(self.data, dict) or not {"openapi", "swagger"} & set(self.data):
            raise BadDocument('has no "openapi" field. Name the JSON or YAML itself, not a page that shows it.')
        if not str(version := self.data.get("openapi") or self.data.get("swagger")).startswith("3"):
            raise BadDocument(f"is of version {version}. Convert it to OpenAPI 3.0 or 3.1.")

    def follow(self, part: Json) -> JsonObject:
        """A path, parameter, body or response, which may be given by reference."""
        for _ in range(MOST_HOPS):
            if "$ref" not in part:
                return dict(part)
            if (target := referenced(self.data, part)) is None:
                raise BadDocument(f"refers to {part['$ref']}, which is not in it. Bundle it into one file.")
            part = target | {key: value for key, value in part.items() if key != "$ref"}
        raise BadDocument(f"has references that go round in a circle, at {part.get('$ref')}.")

    @property
    def server(self) -> str:
        """The first one, which may be relative to the document's own address."""
        server = (self.data.get("servers") or [{}])[0]
        url = str(server.get("url", "/"))
        for name, variable in (server.get("variables") or {}).items():
            url = url.replace(f"{{{name}}}", str(variable.get("default", "")))
        return url

    def key_place(self, operation: JsonObject) -> tuple[str, str] | None:
        """Where an API key goes, such as `("header", "X-Key")`: as the operation says, or else as the document does."""
        schemes = (self.data.get("components") or {}).get("securitySchemes") or {}
        needs = [*(operation.get("security") or ()), *(self.data.get("security") or ()), schemes]
        found = (self.follow(schemes[name]) for need in needs for name in need if name in schemes)
        return next(((each["in"], each["name"]) for each in found if each.get("type") == "apiKey"), None)


class _LargeBuilder(Builder):
    def add(self, count: int, event: Any) -> None:
        self.count += count
        if self.count > MOST_VALUES:
            raise BadDocument(f"holds more than {MOST_VALUES:,} values.")


def _parse(content: bytes | str) -> Json:
    with suppress(ValueError, RecursionError):
        return json.loads(content, parse_constant=lambda _: None)
    try:
        return _LargeBuilder(yaml.parse(content, Loader=yaml.CBaseLoader)).document()[0]
    except InvalidWorkflow as error:
        problem = error.problems[0]
        raise BadDocument(f"has a mistake on line {problem.line or 1}. {problem.message} {problem.fix}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadDocument(f"is neither JSON nor YAML: on line {line}, {error.problem}.") from None
    except yaml.YAMLError:
        raise BadDocument("is not text. Save it as UTF-8.") from None
