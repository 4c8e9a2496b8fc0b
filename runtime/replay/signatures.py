"""What a recorded reply was a reply to. If any of it differs, the reply is stale."""

from runtime.engine.plan import Plan
from runtime.engine.state import Event, RunState
from runtime.language.data import JsonObject, same_json
from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.code import Code
from runtime.nodes.http import Http

_ASKED = ("title", "details", "tool", "arguments", "assignees", "quorum", "excludeInvoker")
_ASKED_BY_KIND = {"consent": ("tool", "arguments"), "in-doubt": (), "budget": (), "input": (*_ASKED, "schema")}


def signature_of(plan: Plan, state: RunState, event: Event) -> JsonObject:
    """Of a `call.started` or `request.opened`, while its step is live."""
    if request := event.get("request"):
        return {"kind": request["kind"]} | {
            key: request.get(key) for key in _ASKED_BY_KIND.get(request["kind"], _ASKED)
        }
    step = state.steps[event["step"]]
    match plan.node_of(step, state.scopes[step.scope]):
        case Code(source=source):
            return {"kind": "code", "source": source, "input": step.input}
        case Http(auth=auth):
            return {"kind": "http", **step.input, "method": event["method"], "auth": auth}
        case AgentRequest(reply_schema=reply_schema):
            assert step.conversation
            said = {"history": step.conversation.history, "messages": list(step.conversation.messages)}
            offered = {"role": event["role"], "tools": event["tools"], "replySchema": reply_schema}
            return {"kind": "model", "prompt": step.conversation.prompt, **said, **offered}
    return {"kind": "tool", "tool": event["tool"], "arguments": event["arguments"]}


def differing(then: JsonObject, now: JsonObject) -> list[str]:
    return [key for key in then | now if not same_json(then.get(key), now.get(key))]
