"""What a moment of a run shows: its state, what changed, and what a model was sent. Never the run's `context`."""

from copy import copy

from editor.inspection.rewinding import Moment
from editor.inspection.shapes import ChangeOut, SentPromptOut, StateOut
from editor.rest.problems import Refusal
from runtime.engine.fold import apply
from runtime.engine.state import ROOT
from runtime.language.data import JsonObject, same_json
from runtime.nodes.agent_request import AgentRequest
from runtime.ports import ModelRequest, OfferedTool


def state_after(moment: Moment, scope_id: int) -> StateOut:
    """A map's item and a child have a state of their own. Once it has closed, that of the run is left."""
    state = moment.state
    apply(moment.plan, state, moment.event)
    scope = state.scopes.get(scope_id, state.scopes[ROOT])
    return StateOut(at=state.seq, scope=scope.store_at, state=state.store_of(scope).values)


def changes_made(moment: Moment) -> list[ChangeOut]:
    """Each key that the event wrote to, or that a map's items changed."""
    plan, state, event = moment.plan, moment.state, moment.event
    if (step := state.steps.get(event.get("step", 0))) is None:
        return []
    scope = state.scopes[step.scope]
    values, reducers = state.store_of(scope).values, plan.programs[scope.workflow].reducers
    before = {key: copy(value) for key, value in values.items()}  # Reducers change a value in place.
    apply(plan, state, event)
    return [
        ChangeOut(key=key, reducer=reducers[key], before=before.get(key), after=after)
        for key, after in values.items()
        if key in event.get("writes", ()) or not same_json(before.get(key), after)
    ]


def prompt_sent(moment: Moment) -> SentPromptOut:
    state, event = moment.state, moment.event
    if (event["type"], event.get("kind")) != ("call.started", "model"):
        fix = 'Give the seq of a call.started whose kind is "model".'
        raise Refusal(422, "not-a-model-call", f"Event {event['seq']} is a {event['type']} that asks no model. {fix}")
    step = state.steps[event["step"]]
    node, conversation = moment.plan.node_of(step, state.scopes[step.scope]), step.conversation
    assert conversation
    assert isinstance(node, AgentRequest)
    return SentPromptOut(
        role=event["role"],
        system=_system_prompt(conversation.prompt, node.reply_schema, event),
        messages=[*conversation.history, *conversation.messages],
        history_length=len(conversation.history),
        tools=event["tools"],
    )


def _system_prompt(prompt: str | None, reply_schema: JsonObject | None, call: JsonObject) -> str | None:
    if reply_schema is None:
        return prompt
    from providers.models.asking import instructions

    tools = [OfferedTool(name, "", {}) for name in call["tools"]]
    return instructions(ModelRequest(call["role"], prompt, [], tools, reply_schema))
