"""A draft that calls one tool. No model is involved."""

import json
from contextlib import suppress

from django.utils.text import capfirst, slugify

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.connections.catalogue import catalogued_tools
from editor.connections.listing import refresh_stale_lists
from editor.rest.problems import Refusal, not_found
from editor.search.entries import as_words
from editor.workflows.models import Workflow
from editor.workflows.services import import_source
from runtime.language.data import JsonObject
from runtime.language.schemas import BadSchema, schema_for
from runtime.ports import ToolInfo

_OUTPUT = {"expr": "nodes.call.output"}


def draft_from_tool(actor: Actor, name: str) -> Workflow:
    actor.require(Role.EDITOR)
    refresh_stale_lists(actor.workspace_id)
    tool = next((tool for tool in catalogued_tools(actor.workspace_id) if tool.name == name), None)
    if tool is None:
        raise not_found("tool", name)
    if tool.policy == "deny":
        raise Refusal(409, "denied", f'The policy for "{name}" is deny, so no run could call it. Ask an admin.')
    return import_source(actor, json.dumps(_document(tool), ensure_ascii=False), rename_if_taken=True)[0]


def _document(tool: ToolInfo) -> JsonObject:
    """It takes what the tool takes, and ends as the tool does."""
    title = capfirst(as_words(tool.name.partition("/")[2]).strip().lower())
    outcomes = {outcome: outcome for outcome in tool.outcomes} or {"next": "ok"}
    if tool.policy == "ask":
        outcomes["declined"] = "declined"
    call = {"tool": tool.name, "arguments": {"expr": "input"}}
    ends = [
        {"id": f"end{number}", "type": "end", "label": _label(outcome), "outcome": outcome, "input": _OUTPUT}
        for number, outcome in enumerate(outcomes.values(), 1)
    ]
    return {
        "name": slugify(title)[:80] or "tool",
        "title": title,
        "description": tool.description,
        "inputSchema": _input_schema(tool),
        "outcomes": list(outcomes.values()),
        "permissions": {"tools": [{"tool": tool.name}]},
        "start": "call",
        "nodes": [{"id": "call", "type": "tool-call", "label": title, "input": call}, *ends],
        "connections": [
            {"from": "call", "route": route, "to": end["id"]} for route, end in zip(outcomes, ends, strict=True)
        ],
    }


def _label(outcome: str) -> str:
    return "Done" if outcome == "ok" else capfirst(as_words(outcome))


def _input_schema(tool: ToolInfo) -> JsonObject:
    with suppress(BadSchema):
        if tool.input_schema and schema_for(tool.input_schema):
            return tool.input_schema
    return {"type": "object"}
