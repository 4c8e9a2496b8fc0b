"""What stands between a node and a tool: permission, policy, tickets and consent."""

from typing import TYPE_CHECKING

from runtime.engine.context import Pause, StepContext
from runtime.engine.jobs import Lookup, ToolJob
from runtime.errors import StepError
from runtime.language.data import JsonObject, same_json
from runtime.ports import ToolContext, ToolInfo

if TYPE_CHECKING:
    from runtime.language.document import ToolPermission, Workflow

WORKFLOW_TOOLSET = "workflow"


def workflow_as_tool(name: str, workflow: "Workflow") -> ToolInfo:
    return ToolInfo(
        name=f"{WORKFLOW_TOOLSET}/{name}",
        description=workflow.description or workflow.title or "",
        input_schema=workflow.input_schema,
        output_schema=workflow.output_schema,
        outcomes=tuple(workflow.outcome_names),
        policy="allow",
    )


def permission_for(step: StepContext, name: str) -> "ToolPermission":
    permission = step.program.workflow.permissions.find_tool(name)
    if permission is None:
        raise StepError("tool-not-permitted", f'This workflow may not call "{name}". Add it to permissions.tools.')
    return permission


def runs_as_child(step: StepContext, permission: "ToolPermission") -> bool:
    mocked = step.engine.setup.mocked
    is_mocked = permission.tool in mocked or (step.record.parent is None and step.record.node in mocked)
    return permission.tool.startswith(f"{WORKFLOW_TOOLSET}/") and not is_mocked


def describe_tool(step: StepContext, permission: "ToolPermission") -> ToolInfo | None:
    toolset, _, name = permission.tool.partition("/")
    if toolset == WORKFLOW_TOOLSET and (child := step.engine.plan.programs.get(name)):
        return workflow_as_tool(name, child.workflow)
    if runs_as_child(step, permission):
        return None
    engine, lookup = step.engine, Lookup(step.record.id, step.bound_name(permission.tool))
    if failure := engine.failed_lookups.get(lookup.step, {}).get(lookup.tool):
        raise failure
    if lookup.tool not in engine.known_tools:
        engine.need(lookup)
        raise Pause
    return engine.known_tools[lookup.tool]


def missing_tool(step: StepContext, permission: "ToolPermission") -> StepError:
    return StepError(
        "tool", f'There is no tool "{step.bound_name(permission.tool)}". Configure its toolset, or correct the name.'
    )


def authorize(step: StepContext, permission: "ToolPermission") -> JsonObject | None:
    """The call as it may be sent, or None if a person declined it."""
    tool = describe_tool(step, permission)
    if tool is None:
        raise missing_tool(step, permission)
    if tool.policy == "deny":
        raise StepError("tool", f'The policy for "{tool.name}" is deny. Ask the operator to change it.')
    arguments = step.input.get("arguments") or {}
    step.require(tool.input_schema, arguments, "invalid-input", f'The call of "{tool.name}"')
    call: JsonObject = {"tool": tool.name, "arguments": arguments, "effect": tool.effect}
    call |= {key: list(names) for key, names in (("approvers", tool.approvers), ("outcomes", tool.outcomes)) if names}
    confirm = step.engine.setup.confirm
    original = confirm(step, call) if confirm else None
    if step.record.request is None and original is None:
        if ticket := _ticket_for(step, tool, arguments):
            return call | {"ticket": ticket}
        if tool.policy == "allow" and permission.consent == "inherit":
            return call
    answer = step.ask(lambda: _consent_request(tool, arguments) | ({} if original is None else {"original": original}))
    if answer is None or answer["decision"] != "approve":
        return None
    return call | {"arguments": answer.get("arguments", arguments)}


def _ticket_for(step: StepContext, tool: ToolInfo, arguments: JsonObject) -> int | None:
    for approval, ticket in step.state.tickets.items():
        entitled = not tool.approvers or any(name in tool.approvers for name in ticket["names"])
        if entitled and ticket["tool"] == tool.name and same_json(ticket["arguments"], arguments):
            return approval
    return None


def _consent_request(tool: ToolInfo, arguments: JsonObject) -> JsonObject:
    return {
        "kind": "consent",
        "title": f"Allow a call of {tool.name}?",
        "details": tool.description or None,
        "tool": tool.name,
        "arguments": arguments,
        "schema": tool.input_schema,
        "assignees": list(tool.approvers),
    }


def tool_job(step: StepContext, call: JsonObject) -> ToolJob:
    setup, resources = step.engine.setup, tuple(step.program.workflow.permissions.resources)
    return ToolJob(call, ToolContext(step.state.context, step.idempotency_key, setup.run_id, resources, setup.bindings))
