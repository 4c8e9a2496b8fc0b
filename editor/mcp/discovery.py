"""What a workflow can be made of."""

from collections import Counter

from pydantic import Field

from editor.authoring.assistance import vocabulary
from editor.authoring.guide import TOPICS, Topic, guide, node_table, own_schema
from editor.connections.catalogue import CataloguedTool, catalogued_tools
from editor.connections.listing import refresh_stale_lists
from editor.mcp.bounding import present
from editor.mcp.declaring import Call, Tool
from editor.rest.paging import paginate_list
from editor.rest.problems import Refusal
from editor.rest.shapes import In
from editor.search.services import find
from editor.workflows.node_types import NodeTypeOut, node_types
from runtime.language.data import JsonObject
from runtime.language.wording import choose_from, excerpt

MOST_HITS = 15
MOST_WITH_SCHEMAS = 20

guide_tool = Tool(
    "guide",
    "Language guide",
    "A page of the guide to writing workflows.\n" + "\n".join(f"- {name}: {about}" for name, about in TOPICS.items()),
    only_reads=True,
)
node_types_tool = Tool(
    "node_types",
    "Node types",
    "The types of node: a line on each, or for those in `types`, their JSON Schemas and routes.",
    only_reads=True,
)
find_tools = Tool(
    "find_tools",
    "Tools for workflows",
    "The tools that workflows may call, named toolset/tool. With no arguments: the toolsets, model roles and "
    "credentials. With `query` or `toolset`: names and descriptions. With `names`: schemas, outcomes and policies.",
    only_reads=True,
)


class TopicIn(In):
    topic: Topic = "language"


class TypesIn(In):
    types: list[str] = Field([], max_length=MOST_WITH_SCHEMAS)


class ToolsIn(In):
    query: str = Field("", max_length=200, description="What the tool should do.")
    toolset: str = ""
    names: list[str] = Field([], max_length=MOST_WITH_SCHEMAS)
    cursor: str | None = Field(None, description="The `next` of the page before.")


@guide_tool.action()
def read_guide(call: Call, given: TopicIn) -> str:
    return guide(given.topic)


@node_types_tool.action()
def describe_node_types(call: Call, given: TypesIn) -> JsonObject | str:
    if not given.types:
        return node_table()
    known = {each.type: each for each in node_types()}
    _require_known("node type", given.types, list(known))
    return {"items": [_node_type(known[name]) for name in given.types]}


@find_tools.action()
def describe_tools(call: Call, given: ToolsIn) -> JsonObject:
    refresh_stale_lists(call.actor.workspace_id)
    tools = {tool.name: tool for tool in catalogued_tools(call.actor.workspace_id)}
    if given.names:
        _require_known("tool", given.names, list(tools))
        return {"items": [_whole(tools[name]) for name in given.names]}
    sizes = Counter(name.partition("/")[0] for name in tools)
    if given.toolset:
        _require_known("toolset", [given.toolset], list(sizes))
        tools = {name: tool for name, tool in tools.items() if name.startswith(f"{given.toolset}/")}
    if given.query:
        found = [name for name in find(call.actor, given.query, ["tool"]).names if name in tools]
        return {"items": [_brief(tools[name]) for name in found[:MOST_HITS]], "total": len(found)}
    if given.toolset:
        page = paginate_list(tools, given.cursor, key=str)
        return {"items": [_brief(tools[name]) for name in page.items], "next": page.next}
    words = vocabulary(call.actor)
    return {"toolsets": dict(sizes), "modelRoles": words.model_roles, "credentials": words.credentials}


def _node_type(declared: NodeTypeOut) -> JsonObject:
    facts = declared.model_dump(by_alias=True, exclude={"title", "family", "node_schema"})
    return present(facts | {"schema": own_schema(declared)})


def _brief(tool: CataloguedTool) -> JsonObject:
    return {"name": tool.name, "description": excerpt(tool.description, 160)}


def _whole(tool: CataloguedTool) -> JsonObject:
    schemas = {"inputSchema": tool.input_schema, "outputSchema": tool.output_schema, "outcomes": list(tool.outcomes)}
    rules = {"policy": tool.policy, "effect": tool.effect}
    return present({"name": tool.name, "description": tool.description} | rules | schemas)


def _require_known(noun: str, names: list[str], known: list[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise Refusal(404, "not-found", f'There is no {noun} "{excerpt(unknown[0])}". {choose_from(unknown[0], known)}')
