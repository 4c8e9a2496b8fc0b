"""Playbooks as prompts, which many clients offer their users as slash commands."""

import mcp_types as types
from django.db.models import QuerySet
from mcp import MCPError

from editor.accounts.actors import Actor
from editor.mcp.bounding import as_text
from editor.mcp.overview import brief
from editor.rest.paging import paginate
from editor.workflows import searching
from editor.workflows.models import Workflow
from editor.workflows.shapes import SearchIn

_TASK = types.PromptArgument(name="task", description="What to apply it to.", required=False)


def _playbooks(actor: Actor) -> QuerySet[Workflow]:
    rows = searching.matching(actor, SearchIn()).filter(kind="playbook").only("name", "summary")
    return rows.none() if actor.only_runs else rows


def list_prompts(actor: Actor, cursor: str | None) -> types.ListPromptsResult:
    page = paginate(_playbooks(actor), cursor, order=["name"], show=_as_prompt)
    return types.ListPromptsResult(prompts=page.items, next_cursor=page.next)


def _as_prompt(row: Workflow) -> types.Prompt:
    return types.Prompt(name=row.name, title=row.title, description=brief(row.summary), arguments=[_TASK])


def get_prompt(actor: Actor, name: str, task: str | None) -> types.GetPromptResult:
    if not (row := name.isprintable() and _playbooks(actor).filter(name=name).first()):
        raise MCPError(types.INVALID_PARAMS, "There is no such playbook in this workspace.")
    first_call = as_text({"action": "walk", "name": name})
    text = f"Follow this Flowyard playbook, one step at a time. Begin with the `playbook` tool: {first_call}"
    content = types.TextContent(text=f"{text}\n\nThe task: {task}" if task else text)
    return types.GetPromptResult(
        description=brief(row.summary), messages=[types.PromptMessage(role="user", content=content)]
    )
