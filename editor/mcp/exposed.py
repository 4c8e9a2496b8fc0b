"""Deployments as tools of their own, typed by their workflows' schemas."""

from hashlib import sha256

from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.deployments.access import require_caller
from editor.deployments.description import rooted
from editor.deployments.models import Deployment
from editor.mcp.declaring import Call, Reply
from editor.mcp.registry import built_in
from editor.mcp.runs import start_deployment
from editor.mcp.schemas import typed
from editor.rest.paging import Page, paginate
from editor.rest.problems import Refusal
from editor.workflows.outline import outcomes_of
from runtime.language.data import Json, JsonObject
from runtime.language.wording import excerpt

LONGEST_NAME = 64
"""What model providers take."""
LONGEST_TITLE = 200
LONGEST_DESCRIPTION = 2000
_STEM = LONGEST_NAME - 9
# Some model providers refuse these at the top of a tool's schema, and with them the whole conversation.
_CHOICES = ("anyOf", "oneOf", "allOf", "enum", "const", "$ref")


def tool_name(deployment: str) -> str:
    if len(deployment) <= LONGEST_NAME and deployment not in built_in():
        return deployment
    return f"{deployment[:_STEM]}_{sha256(deployment.encode()).hexdigest()[:8]}"


def _exposed(actor: Actor) -> QuerySet[Deployment]:
    rows = Deployment.objects.visible_to(actor).filter(exposed=True).select_related("version")
    return rows.only("name", "callers", "version__document")


def list_tools(actor: Actor, cursor: str | None) -> Page[JsonObject]:
    """Only those that the actor may run."""
    lists = _exposed(actor).values_list("name", "callers")
    rows = _exposed(actor).filter(name__in=[name for name, callers in lists if _may_run(actor, name, callers)])
    return paginate(rows, cursor, order=["name"], show=_as_tool)


def _may_run(actor: Actor, name: str, callers: list[str]) -> bool:
    try:
        require_caller(actor, name, callers)
    except Refusal:
        return False
    return True


def find_tool(actor: Actor, name: str) -> Deployment | None:
    if not (name.isascii() and name.isprintable()):
        return None
    alike = _exposed(actor).filter(name__in=[name, name[:-9]])
    if len(name) == LONGEST_NAME:
        alike |= _exposed(actor).filter(name__startswith=name[:_STEM])
    return next((row for row in alike if tool_name(row.name) == name), None)


async def perform(call: Call, deployment: Deployment, arguments: JsonObject) -> Reply:
    given = arguments if _takes_a_map(deployment.version.document) else arguments.get("input")
    return await start_deployment(call, deployment.name, given)


def _takes_a_map(document: JsonObject) -> bool:
    """A tool's arguments are one. Any other input goes in the argument `input`."""
    schema = document.get("inputSchema") or {}
    return bool(schema.get("type", "object") == "object" and schema.keys().isdisjoint(_CHOICES))


def _as_tool(deployment: Deployment) -> JsonObject:
    document = deployment.version.document
    title = excerpt(document.get("title") or document["name"], LONGEST_TITLE)
    about = (document.get("description") or title)[:LONGEST_DESCRIPTION]
    return {
        "name": tool_name(deployment.name),
        "title": title,
        "description": f"{about}\n\nRuns a Flowyard workflow. Unless `status` is completed, do as `next` says.",
        "inputSchema": _input_schema(document),
        "outputSchema": _output_schema(document),
    }


def _input_schema(document: JsonObject) -> JsonObject:
    schema = document.get("inputSchema") or {}
    if _takes_a_map(document):
        spelt_out = {name: typed(part) for name, part in schema.get("properties", {}).items()}
        return schema | {"type": "object", "properties": spelt_out}
    return {"type": "object", "properties": {"input": typed(_as_property(schema, "input"))}, "required": ["input"]}


def _as_property(schema: JsonObject, name: str) -> Json:
    inner = {key: part for key, part in schema.items() if key not in ("$id", "$schema")}
    return rooted(inner, f"#/properties/{name}")


def _output_schema(document: JsonObject) -> JsonObject:
    properties = {
        "run": {"type": "string", "description": "The handle for the `run` tool."},
        "status": {"type": "string"},
        "outcome": {"type": "string", "enum": outcomes_of(document)},
        "output": _as_property(document.get("outputSchema") or {}, "output"),
        "waitingFor": {"type": "array", "items": {"type": "object"}},
        "next": {"type": "string"},
        "link": {"type": "string"},
    }
    return {"type": "object", "properties": properties, "required": ["run", "status"]}
