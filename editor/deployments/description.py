"""One deployment's own OpenAPI document: the calls that run it, typed by its workflow's schemas."""

from copy import deepcopy
from functools import cache

from django.conf import settings

from editor.deployments.models import Deployment
from runtime.language.data import Json, JsonObject, items_in
from runtime.language.loader import to_workflow

_START = "/api/v1/deployments/{name}/runs"
_FOLLOW = tuple(f"/api/v1/runs/{{run_id}}{more}" for more in ("", "/events", "/signals", "/cancel"))
_SCHEMAS = "#/components/schemas/"
_DATA_KEYWORDS = ("const", "default", "enum", "examples")


def describe(deployment: Deployment, own_address: str) -> JsonObject:
    whole, workflow = _whole_api(), to_workflow(deployment.version.document)
    start = deepcopy(whole["paths"][_START]["post"])
    start["parameters"] = [each for each in start["parameters"] if each["in"] != "path"]
    paths = {_START.format(name=deployment.name): {"post": start}} | {path: whole["paths"][path] for path in _FOLLOW}
    schemas = deepcopy(_needed_by(paths, whole["components"]["schemas"], {}))
    schemas["Input"] = rooted(workflow.input_schema or {}, f"{_SCHEMAS}Input")
    schemas["Output"] = rooted(workflow.output_schema or {}, f"{_SCHEMAS}Output")
    schemas["StartIn"]["properties"]["input"] = {"$ref": f"{_SCHEMAS}Input"}
    if (workflow.input_schema or {}).get("required"):
        schemas["StartIn"]["required"] = ["input"]
    schemas["RunOut"]["properties"] |= {
        "output": {"anyOf": [{"$ref": f"{_SCHEMAS}Output"}, {"type": "null"}]},
        "outcome": {"enum": [*workflow.outcome_names, None]},
    }
    title, version = workflow.title or workflow.name, str(deployment.version.number)
    return {
        "openapi": whole["openapi"],
        "info": {
            "title": f"{title} ({deployment.name})",
            "version": version,
            "description": workflow.description or "",
        },
        "servers": [{"url": settings.PUBLIC_URL or own_address.rstrip("/")}],
        "paths": paths,
        "components": whole["components"] | {"schemas": schemas},
    }


@cache
def _whole_api() -> JsonObject:
    from editor.api import api

    return dict(api.get_openapi_schema())


def _needed_by(part: Json, schemas: JsonObject, found: JsonObject) -> JsonObject:
    if isinstance(part, str) and part.startswith(_SCHEMAS) and (name := part.removeprefix(_SCHEMAS)) not in found:
        found[name] = schemas[name]
        _needed_by(found[name], schemas, found)
    for inner in items_in(part):
        _needed_by(inner, schemas, found)
    return found


def rooted(schema: Json, place: str, *, holds_names: bool = False) -> Json:
    """A schema's references to its own parts must start from where it now stands."""
    if isinstance(schema, list):
        return [rooted(inner, place) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    if holds_names:
        return {key: rooted(inner, place) for key, inner in schema.items()}
    moved = {
        key: inner if key in _DATA_KEYWORDS else rooted(inner, place, holds_names=key in ("properties", "$defs"))
        for key, inner in schema.items()
    }
    if str(reference := schema.get("$ref")).partition("/")[0] == "#":
        moved["$ref"] = f"{place}{str(reference)[1:]}"
    return moved
