"""What the model is shown of the workspace. It is what the person who asks could look up, and never a secret."""

import json
from collections import Counter

from editor.accounts.actors import Actor
from editor.connections.catalogue import catalogued_tools
from editor.connections.models import Credential
from editor.connections.services import model_roles
from editor.search.services import find
from editor.workflows.lookups import live_workflows
from editor.workflows.outline import outcomes_of, permitted_tools, summary_of
from runtime.language.data import Json, JsonObject
from runtime.language.problems import Problem
from runtime.language.wording import excerpt
from runtime.ports import ToolInfo

MOST_TOOLS = 15
MOST_WORKFLOWS = 5
MOST_PROBLEMS = 25
SCHEMA_LENGTH = 4000
DESCRIPTION_LENGTH = 600


def as_text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def briefing(actor: Actor, document: JsonObject, problems: list[Problem], message: str) -> str:
    toolsets = Counter(name.partition("/")[0] for name in usable_tools(actor))
    credentials = Credential.objects.visible_to(actor).values_list("name", flat=True)
    sections = {
        "Model roles": as_text(sorted(model_roles(actor.workspace_id))),
        "Credentials, for the `auth` of http nodes": as_text(sorted(credentials)),
        "Toolsets, with how many tools each has": as_text(toolsets),
        "Tools and workflows that may be of use": callables(actor, document, message, fill_up=True),
        "The draft": as_text(document),
        "What the checker finds in the draft": problem_list(problems) or "Nothing.",
    }
    return "\n\n".join(f"# {heading}\n\n{text}" for heading, text in sections.items())


def usable_tools(actor: Actor) -> dict[str, ToolInfo]:
    return {tool.name: tool for tool in catalogued_tools(actor.workspace_id) if tool.policy != "deny"}


def callables(actor: Actor, document: JsonObject, query: str, *, fill_up: bool = False) -> str:
    """The closest to the query, one on a line. `fill_up` adds the document's own tools, and others if there is room."""
    tools = usable_tools(actor)
    own = [name for name in dict.fromkeys(permitted_tools(document)) if fill_up and name in tools][: 2 * MOST_TOOLS]
    closest = dict.fromkeys([*find(actor, query, ["tool"], any_word=True).names, *(tools if fill_up else ())])
    others = [name for name in closest if name in tools and name not in own][:MOST_TOOLS]
    names = [name for name in find(actor, query, ["workflow"], any_word=True).names if name != document["name"]]
    children = live_workflows(actor.workspace_id).filter(name__in=names[:MOST_WORKFLOWS]).order_by("name")
    shown = [*(_tool(tools[name]) for name in own + others), *map(_child, children.values_list("document", flat=True))]
    return "\n".join(map(as_text, shown)) or "None was found."


def problem_list(problems: list[Problem]) -> str:
    """Errors first, one on a line."""
    worst = sorted(problems, key=lambda problem: problem.severity != "error")[:MOST_PROBLEMS]
    lines = [
        f"- {each.severity} {each.code} at /{'/'.join(map(str, each.path))}: {each.message} {each.fix}"
        for each in worst
    ]
    return "\n".join(lines + ([f"- and {len(problems) - len(worst)} more"] if len(problems) > len(worst) else []))


def _tool(tool: ToolInfo) -> JsonObject:
    facts = {"effect": tool.effect, "policy": tool.policy, "outcomes": list(tool.outcomes)}
    return _callable(tool.name, tool.description, tool.input_schema, tool.output_schema) | facts


def _child(document: JsonObject) -> JsonObject:
    about = "{title}. {description}".format(**summary_of(document))
    schemas = (document.get("inputSchema"), document.get("outputSchema"))
    return _callable(f"workflow/{document['name']}", about, *schemas) | {"outcomes": outcomes_of(document)}


def _callable(name: str, description: str, takes: Json, gives: Json) -> JsonObject:
    about = excerpt(description, DESCRIPTION_LENGTH)
    return {"tool": name, "description": about, "input": bounded(takes), "output": bounded(gives)}


def bounded(value: Json, length: int = SCHEMA_LENGTH) -> Json:
    """The value, or the start of its text if it is long."""
    text = as_text(value)
    return value if len(text) <= length else excerpt(text, length)
