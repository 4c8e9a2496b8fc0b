"""Each operation of a document as a tool, whose arguments are its parameters and the fields of its body."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from providers.tools.openapi.document import BadDocument, Document
from providers.tools.openapi.schemas import Schemas, is_plain_object, required_by
from providers.tools.source import ListedTool
from runtime.language.data import JsonObject
from runtime.ports import Effect

BODY = "body"
LONGEST_DESCRIPTION = 2000
METHODS: dict[str, Effect | None] = {
    **dict.fromkeys(("get", "head", "options"), "read"),
    **dict.fromkeys(("put", "delete"), "idempotent"),
    **dict.fromkeys(("post", "patch")),
}
# Flowyard sets these itself, so no argument may.
OWN_HEADERS = {"accept", "authorization", "content-type", "cookie", "idempotency-key", "host", "content-length"}
OWN_HEADERS |= {"transfer-encoding", "connection", "upgrade"}


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    place: str
    style: str
    explode: bool
    is_json: bool


@dataclass(frozen=True, slots=True)
class Body:
    media_type: str
    is_spread: bool
    """Its fields are arguments of their own. Otherwise it is the one argument `body`."""
    is_required: bool
    deep_fields: set[str]
    file_fields: set[str]


@dataclass(frozen=True, slots=True)
class Operation:
    tool: ListedTool
    method: str
    path: str
    parameters: dict[str, Parameter]
    """By the name of the argument."""
    body: Body | None
    key_place: tuple[str, str] | None


def is_json(media_type: str) -> bool:
    return media_type.partition(";")[0].strip().lower().endswith(("/json", "+json", "/*"))


class Operations:
    def __init__(self, document: Document, set_headers: Collection[str], has_key: bool) -> None:
        """`set_headers` and the API key are the operator's, and are not offered as arguments."""
        self._document = document
        self._set = {("header", name.lower()) for name in (*OWN_HEADERS, *set_headers)}
        self._has_key = has_key
        self._outputs: dict[str, JsonObject] = {}
        self._requests = Schemas(document, hidden="readOnly")
        self._responses = Schemas(document, hidden="writeOnly")

    def by_name(self) -> dict[str, Operation]:
        declared = list(self._declared())
        uses = Counter(_tidy(operation.get("operationId")) for _, _, operation in declared)
        found: dict[str, Operation] = {}
        for method, path, operation in declared:
            # A name that two share goes to neither, so that reordering them cannot move a policy.
            name = _tidy(operation.get("operationId"))
            name = name if name and uses[name] == 1 else _tidy(f"{method} {path}")
            while name in found:
                name += "_"
            try:
                found[name] = self._operation(name, method, path, operation)
            except (TypeError, AttributeError, LookupError, RecursionError):
                raise BadDocument(f"does not follow OpenAPI 3 at {method.upper()} {path}. Validate it.") from None
        return found

    def _declared(self) -> Iterator[tuple[str, str, JsonObject]]:
        for path, written in (self._document.data.get("paths") or {}).items():
            item = self._document.follow(written or {}) if path.startswith("/") else {}
            for method in (method for method in item if method in METHODS):
                parameters = [*(item.get("parameters") or ()), *(item[method].get("parameters") or ())]
                yield method, path, item[method] | {"parameters": parameters}

    def _operation(self, name: str, method: str, path: str, operation: JsonObject) -> Operation:
        key_place = self._document.key_place(operation)
        declared = self._parameters(operation, path, key_place)
        properties = {argument: _schema_of(parameter) for argument, parameter in declared.items()}
        required = [argument for argument, each in declared.items() if each.get("required") or each["in"] == "path"]
        takes = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
        body = self._add_body(operation, takes) if operation.get("requestBody") else None
        about = [str(operation[key]).strip() for key in ("summary", "description") if operation.get(key)]
        tool = ListedTool(
            name,
            "\n\n".join(dict.fromkeys(about))[:LONGEST_DESCRIPTION] or f"{method.upper()} {path}",
            {"properties": {}} | self._requests.standalone(takes),
            self._output_schema(operation),
            suggested_effect=METHODS[method],
        )
        parameters = {argument: _parameter(parameter) for argument, parameter in declared.items()}
        return Operation(tool, method.upper(), path, parameters, body, key_place)

    def _parameters(self, operation: JsonObject, path: str, key_place: tuple[str, str] | None) -> dict[str, JsonObject]:
        implied = [{"in": "path", "name": name} for name in re.findall(r"\{([^{}]+)\}", path)]
        latest = {
            (each["in"], each["name"]): each for each in map(self._document.follow, implied + operation["parameters"])
        }
        taken = self._set | ({(key_place[0], key_place[1].lower())} if key_place and self._has_key else set())
        by_argument: dict[str, JsonObject] = {}
        for (place, name), parameter in latest.items():
            if (place, name.lower()) not in taken:
                by_argument[f"{name}_{place}" if name in by_argument or name == BODY else name] = parameter
        return by_argument

    def _add_body(self, operation: JsonObject, takes: JsonObject) -> Body | None:
        declared = self._document.follow(operation["requestBody"])
        if not (content := declared.get("content")):
            return None
        media_type = min(content, key=lambda kind: (not is_json(kind), "form" not in kind))
        media, is_required = content[media_type] or {}, bool(declared.get("required"))
        has_fields = is_json(media_type) or "form" in media_type
        schema: JsonObject = self._requests.opened(media.get("schema")) if has_fields else {"type": "string"}
        fields: JsonObject = (schema.get("properties") or {}) if is_plain_object(schema) else {}
        is_spread = bool(fields) and not set(fields) & set(takes["properties"])
        takes["properties"] |= fields if is_spread else {BODY: schema}
        if is_spread:
            takes["additionalProperties"] = schema.get("additionalProperties", True)
        if is_required:
            takes["required"] += required_by(schema) if is_spread else [BODY]
        deep = {name for name, how in (media.get("encoding") or {}).items() if how.get("style") == "deepObject"}
        files = {name for name, inner in fields.items() if "form" in media_type and _is_file(inner)}
        return Body(media_type, is_spread, is_required, deep, files)

    def _output_schema(self, operation: JsonObject) -> JsonObject | None:
        """Only if every kind of success gives the same JSON."""
        answers = [answer for status, answer in (operation.get("responses") or {}).items() if status.startswith("2")]
        contents = [self._document.follow(answer or {}).get("content") or {} for answer in answers]
        schemas = [
            next(((each[kind] or {}).get("schema") for kind in each if is_json(kind)), None) for each in contents
        ]
        if not schemas or any(schema != schemas[0] for schema in schemas):
            return None
        if (text := json.dumps(schemas[0])) not in self._outputs:
            self._outputs[text] = self._responses.standalone(self._responses.opened(schemas[0]))
        return self._outputs[text] or None


def _is_file(schema: JsonObject) -> bool:
    return any(
        part.get("format") == "binary" or "contentMediaType" in part for part in (schema, schema.get("items", {}))
    )


def _tidy(name: object) -> str:
    return re.sub(r"[^\w.-]+", "_", str(name or ""), flags=re.ASCII).strip("_")


def _schema_of(parameter: JsonObject) -> JsonObject:
    holder = next(iter(parameter["content"].values())) if parameter.get("content") else parameter
    schema = holder["schema"] if isinstance(holder.get("schema"), dict) else {}
    about = {"description": parameter["description"]} if parameter.get("description") else {}
    return {**schema, **about, "readOnly": False}


def _parameter(declared: JsonObject) -> Parameter:
    style = declared.get("style", "form" if declared["in"] in ("query", "cookie") else "simple")
    explode = declared.get("explode", style == "form")
    return Parameter(declared["name"], declared["in"], style, explode, any(map(is_json, declared.get("content") or ())))
