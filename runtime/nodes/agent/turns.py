"""The agent loop: call the model, see to the calls it asks for, and check its reply."""

import json
import re
from typing import TYPE_CHECKING, NoReturn

from runtime.engine.budget import stay_within_budget
from runtime.engine.context import Pause, StepContext
from runtime.engine.conversation import Conversation
from runtime.engine.jobs import ModelJob
from runtime.errors import StepError
from runtime.language.data import Json, JsonObject
from runtime.language.schemas import schema_for
from runtime.language.values import as_text, plain
from runtime.nodes.agent.history import ATTACHMENTS_SHAPE, HISTORY_SHAPE, opening_messages, trim_history
from runtime.nodes.agent.offers import ASK_USER, offered_tools, permitted_by_alias
from runtime.nodes.base import Finished
from runtime.ports import ModelRequest, ToolCall

if TYPE_CHECKING:
    from runtime.nodes.agent_request import AgentRequest

CODE_FENCE = re.compile(r"\A\s*```(?:json)?(.*)```\s*\Z", re.DOTALL)


def handed_back(step: StepContext) -> Json:
    """The result of the call that the last visit handed out: the output of the node that led back."""
    if doubt := step.record.conversation and step.record.conversation.doubt:
        raise StepError(**doubt)  # A model that heard of it might simply write again.
    source = step.scope.nodes[step.record.source or ""]
    return source["output"] if source["error"] is None else {"isError": True, "message": source["error"]["message"]}


def converse(node: "AgentRequest", step: StepContext) -> Finished:
    conversation = step.record.conversation
    if conversation is None:
        _begin(node, step)
    if step.has_called:
        step.result()
    is_spent = conversation.turns >= node.max_steps
    if conversation.calls:
        return _finish(conversation, None, "exhausted") if is_spent else _serve_calls(node, step, conversation)
    if conversation.messages and conversation.messages[-1]["role"] == "assistant":
        reply, mistake = _read_reply(conversation.messages[-1]["content"], node.reply_schema)
        if mistake is None:
            return _finish(conversation, reply, "final")
        if is_spent:
            return _finish(conversation, None, "exhausted")
        step.emit("conversation.corrected", message=f"{mistake} Reply again, with only JSON that fits the schema.")
    tools = offered_tools(node, step)
    stay_within_budget(step)
    messages = [*conversation.history, *conversation.messages]
    step.send(ModelJob(ModelRequest(node.model.role, conversation.prompt, messages, tools, node.reply_schema)))


def _begin(node: "AgentRequest", step: StepContext) -> NoReturn:
    prompt, history, attached = map(step.evaluate, (node.prompt, node.history, node.attachments))
    step.require(ATTACHMENTS_SHAPE, attached, "invalid-input", "attachments")
    step.require(HISTORY_SHAPE, history, "invalid-input", "history")
    step.emit(
        "conversation.started",
        prompt=None if prompt is None else as_text(prompt),
        history=trim_history(history or [], node.max_history),
        messages=opening_messages(step.input, attached),
    )


def _finish(conversation: Conversation, reply: Json, route: str) -> Finished:
    return Finished({"reply": reply, "messages": list(conversation.messages), "usage": conversation.usage}, route)


def _read_reply(content: str, schema: JsonObject | None) -> tuple[Json, str | None]:
    if schema is None:
        return content, None
    try:
        reply = plain(json.loads(CODE_FENCE.sub(r"\1", content)))
    except (ValueError, RecursionError, StepError) as error:
        return None, f"Your reply is not JSON: {error}."
    mistake = schema_for(schema).error(reply)
    return reply, mistake and f"Your reply does not fit the schema: {mistake}"


def _serve_calls(node: "AgentRequest", step: StepContext, conversation: Conversation) -> Finished:
    permitted = permitted_by_alias(node, step)
    to_hand_out: list[Finished] = []
    for index, call in conversation.untouched_calls():
        is_question = call["name"] == ASK_USER.name and step.is_connected("ask")
        if mistake := _mistake_in(call, is_question, list(permitted)):
            step.emit("conversation.corrected", index=index, message=mistake)
        if is_question:
            question = {"question": call["arguments"]["question"], "callId": call["id"]}
            to_hand_out.append(Finished(question, "ask", {"handedOut": index}))
            continue
        wanted = {"tool": permitted[call["name"]].name, "arguments": call["arguments"], "callId": call["id"]}
        if not step.is_connected("tool"):
            _start_own_call(step, index, wanted)
        to_hand_out.append(Finished(wanted, "tool", {"handedOut": index}))
    step.await_children()
    return to_hand_out[0]


def _mistake_in(call: ToolCall, is_question: bool, aliases: list[str]) -> str | None:
    if not is_question and call["name"] not in aliases:
        return f'There is no tool "{call["name"]}". The tools are: {", ".join(aliases) or "none"}.'
    if not isinstance(call["arguments"], dict):
        return "The arguments must be a JSON object."
    return schema_for(ASK_USER.input_schema).error(call["arguments"]) if is_question else None


def _start_own_call(step: StepContext, index: int, wanted: JsonObject) -> NoReturn:
    record = step.record
    started = step.event("step.started", scope=record.scope, parent=record.id, index=index, input=wanted)
    raise Pause(
        started | {"step": step.state.seq + 1} | ({} if record.timeout is None else {"timeout": record.timeout})
    )
