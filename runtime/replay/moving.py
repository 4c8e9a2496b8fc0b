"""Whether a waiting run can go on under another version with its journal just as it is."""

from collections.abc import Iterator, Mapping

from runtime.engine.engine import RunSetup
from runtime.engine.fold import apply
from runtime.engine.plan import Plan
from runtime.engine.state import Event, RunState
from runtime.language.data import JsonObject
from runtime.language.wording import listing
from runtime.ports import ToolInfo
from runtime.replay.comparing import Comparison, Divergence
from runtime.replay.recording import Recording, Visit
from runtime.replay.signatures import differing


async def misfit(recording: Recording, plan: Plan, setup: RunSetup, tools: Mapping[str, ToolInfo]) -> Divergence | None:
    """None if that version would have made the very same history, and would be waiting for the same things."""
    comparison = Comparison(recording, plan, setup, tools)
    if found := await comparison.divergences():
        return found[0]
    return next(_other_steps(recording, comparison.played), None) or _other_order(recording, plan)


def _other_steps(recorded: Recording, played: Recording) -> Iterator[Divergence]:
    for address, visit in played.visits.items():
        if (twin := recorded.visits.get(address)) is None:
            yield Divergence("history", visit.node, f'"{visit.node}" would have run by now, and has not.')
        elif keys := differing(then := _facts(recorded, twin), now := _facts(played, visit)):
            sides = ({key: side.get(key) for key in keys} for side in (then, now))
            yield Divergence(
                "history", visit.node, f'"{visit.node}" has already run, and differs in {listing(keys)}.', *sides
            )
    for address, twin in recorded.visits.items():
        if address not in played.visits:
            yield Divergence("history", twin.node, f'"{twin.node}" has already run, and would not have.')


def _facts(recording: Recording, visit: Visit) -> JsonObject:
    ending, node = visit.ending or {}, recording.plan.programs[visit.workflow].nodes[visit.node]
    opened = [
        (event.get("workflow"), event.get("input"), event.get("locals")) for event in visit.decided if "scope" in event
    ]
    facts = {
        "type": node.type,
        "input": visit.started.get("input"),
        "output": ending.get("output"),
        "writes": ending.get("writes"),
    }
    facts["bodies"] = [list(each) for each in opened]
    if visit.ending is None:
        # These are in the journal already, so the new version's would not apply.
        waits = [
            [event.get("name"), event.get("request", event).get("due")]
            for event in visit.decided
            if "scope" not in event
        ]
        facts |= {"timeout": visit.started.get("timeout"), "wait": waits[-1:]}
        if (step := recording.state.steps.get(visit.started["seq"])) and (talk := step.conversation):
            facts |= {"prompt": talk.prompt, "messages": [*talk.history, *talk.messages]}
    return facts


def _other_order(recording: Recording, plan: Plan) -> Divergence | None:
    """The fold takes each step from the front of its scope's arrivals, whose order is that of the connections."""
    state = RunState()
    for event in recording.events:
        if _jumps_the_queue(state, event):
            return Divergence("history", event["node"], f'"{event["node"]}" would have started in another order.')
        apply(plan, state, event)
    return _other_state(recording.state, state)


def _other_state(then: RunState, now: RunState) -> Divergence | None:
    """The same writes add up to something else under another reducer or default."""
    for scope in then.scopes.values():
        held, refolded = (state.store_of(state.scopes[scope.id]).values for state in (then, now))
        if keys := [key for key in differing(held, refolded) if key in held]:
            sides = ({key: side.get(key) for key in keys} for side in (held, refolded))
            return Divergence("history", None, f"Its state would differ in {listing(keys)}.", *sides)
    return None


def _jumps_the_queue(state: RunState, event: Event) -> bool:
    if event["type"] != "step.started" or "parent" in event:
        return False
    scope = state.scopes[event["scope"]]
    return scope.arrivals[0].node != event["node"] if scope.arrivals else event["node"] not in scope.held
