"""Calls a tool by hand, outside any run, under the same policies as a run."""

import asyncio
from contextlib import aclosing
from uuid import uuid4

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.connections.health import record_health
from editor.connections.models import Toolset
from editor.connections.services import workspace_config
from editor.rest.problems import Refusal, not_found
from editor.runs.worker.memory import DatabaseMemory
from providers.config.entries import Config
from providers.config.toolsets import STD
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.language.schemas import BadSchema, schema_for
from runtime.ports import ToolContext, ToolInfo, ToolResult

PATIENCE_SECONDS = 60
MEMORY_SCOPE = "by-hand"


def call_by_hand(actor: Actor, name: str, arguments: JsonObject, context: JsonObject, *, confirmed: bool) -> ToolResult:
    actor.require(Role.EDITOR)
    if "user" in context:
        raise Refusal(422, "invalid-context", "context.user is always the caller's name. Remove it.")
    call = _Call(actor, name, arguments, context | {"user": actor.username}, confirmed)
    try:
        return asyncio.run(call.make(workspace_config(actor.workspace_id)))
    except CallError as error:
        doubt = (
            " It may have taken effect all the same, so look before you try again." if call.is_in_doubt(error) else ""
        )
        raise Refusal(502, "tool", error.message + doubt, inDoubt=bool(doubt)) from None
    finally:
        call.leave_a_record()


class _Call:
    def __init__(self, actor: Actor, name: str, arguments: JsonObject, context: JsonObject, confirmed: bool) -> None:
        self._actor = actor
        self._name = name
        self._arguments = arguments
        self._caller = ToolContext(context, uuid4().hex)
        self._confirmed = confirmed
        self._sent: ToolInfo | None = None
        self._health: list[tuple[str, str, str | None]] = []

    async def make(self, config: Config) -> ToolResult:
        from editor.connections.opening import passing_connections

        workspace_id = self._actor.workspace_id
        connections = passing_connections(workspace_id, config, lambda *news: self._health.append(news))
        try:
            async with aclosing(connections), asyncio.timeout(PATIENCE_SECONDS):
                tools = connections.outside(DatabaseMemory(workspace_id, MEMORY_SCOPE)).tools
                self._sent = self._permitted(await tools.describe(self._name))
                return await tools.call(self._name, self._arguments, self._caller)
        except TimeoutError:
            raise CallError("timeout", f"No result came within {PATIENCE_SECONDS} seconds.", in_doubt=True) from None

    def is_in_doubt(self, error: CallError) -> bool:
        return bool(error.in_doubt and self._sent and self._sent.effect != "read")

    def leave_a_record(self) -> None:
        """No journal has this call, so it goes in the toolset's history, without its arguments."""
        if self._health:
            record_health(self._actor.workspace_id, *self._health[-1])
        if self._sent:
            record(self._actor, "tool.called-by-hand", self._name)
            toolset = self._name.partition("/")[0]
            row = Toolset.objects.visible_to(self._actor).filter(name=toolset).first()
            LogEntry.objects.create(
                user_id=self._actor.user_id,
                content_type=ContentType.objects.get_for_model(Toolset),
                object_id=str(row.pk) if row else None,
                object_repr=toolset,
                action_flag=CHANGE,
                change_message=f"Called {self._name} by hand.",
            )

    def _permitted(self, tool: ToolInfo | None) -> ToolInfo:
        if tool is None:
            raise not_found("tool", self._name)
        if tool.policy == "deny":
            raise Refusal(403, "denied", f'The policy for "{tool.name}" is deny. An admin can change that.')
        if tool.name == f"{STD}/read_resource":
            raise Refusal(422, "needs-a-workflow", f"{tool.name} reads only what a workflow's permissions grant.")
        if tool.policy == "ask":
            self._require_the_right_to_consent(tool)
        self._check_arguments(tool)
        if tool.effect != "read" and not self._confirmed:
            raise Refusal(409, "unconfirmed", f"{tool.name} may change something. Confirm to call it.")
        return tool

    def _require_the_right_to_consent(self, tool: ToolInfo) -> None:
        """Whoever calls it by hand gives the consent that a run would have asked for."""
        self._actor.require_person(f"call {tool.name} by hand, since its policy is ask")
        self._actor.require(Role.APPROVER)
        if tool.approvers and not set(tool.approvers) & set(self._actor.names):
            raise Refusal(403, "forbidden", f"Only these may consent to {tool.name}: {', '.join(tool.approvers)}.")

    def _check_arguments(self, tool: ToolInfo) -> None:
        try:
            mistake = schema_for(tool.input_schema or {}).error(self._arguments)
        except BadSchema as error:
            mistake = f"its own schema cannot be used ({error})"
        if mistake:
            raise Refusal(422, "invalid-input", f"The arguments do not fit {tool.name}: {mistake}.")
