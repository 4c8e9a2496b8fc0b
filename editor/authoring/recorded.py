"""What a node saw in a past run or, if it did not run, what it would have seen."""

from collections import ChainMap
from dataclasses import dataclass
from functools import lru_cache

from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.runs.storage.reading import last_seq, read_events
from runtime.engine.fold import fold
from runtime.engine.plan import Plan
from runtime.engine.state import ROOT, Event, RunState
from runtime.language.data import JsonObject

MOST_EVENTS = 50_000
STOP = "stop.here"
"""Begins the ids of the ends at which a partial run stops."""


@dataclass(frozen=True, slots=True)
class Vantage:
    """Where a node stands in today's draft, which may not be where it stood in the run."""

    node: str
    levels: tuple[tuple[str | None, frozenset[str]], ...]
    """From the top level inwards: the container, and the nodes there that lead to it."""
    step: int | None = None
    """Which of its visits. By default the latest."""


@dataclass(frozen=True, slots=True)
class Recorded:
    names: JsonObject
    locals: JsonObject
    is_inside: bool
    """Whether the run got into the body that holds the node."""
    last: JsonObject | None
    """How the node's own step ended."""
    own_names: JsonObject
    """What only some of its fields see: `output`, and a container's `result` and the names of its last pass."""
    covers: frozenset[str] = frozenset()
    """The nodes that the run's document has."""


def recorded_in(run: Run, vantage: Vantage) -> Recorded | None:
    return _recorded(run.id.hex, last_seq(run.id.hex), vantage)


@lru_cache(maxsize=16)
def _recorded(run_id: str, up_to: int, vantage: Vantage) -> Recorded | None:
    """Cached, since a preview asks at every key. `up_to` makes a run that has moved on a new question."""
    if not (events := read_events(run_id, limit=min(up_to, MOST_EVENTS))):
        return None
    run = Run.objects.select_related("version").defer("output", "version__document", "version__children").get(id=run_id)
    plan = plan_for(run.version_id, run.version.hash, run.setup["pins"])
    depth, moment, scope = _best_moment(events, vantage)
    names, local_names = _names(plan, fold(plan, events[: moment["seq"]]), scope)
    names["run"]["id"] = str(run.id)
    own = [event for event in events if event.get("step") == moment["seq"] and event["node"] == vantage.node]
    last, own_names = _ending(own, events)
    return Recorded(names, local_names, depth >= len(vantage.levels) - 1, last, own_names, frozenset(plan.root.nodes))


def _best_moment(events: list[Event], vantage: Vantage) -> tuple[int, Event, int]:
    """The node's own start, or else the latest news on the way to it, from as deep a body as the run got into."""
    depth_of = {node: depth for depth, (_, earlier) in enumerate(vantage.levels) for node in earlier}
    body_depth = {container: depth for depth, (container, _) in enumerate(vantage.levels)}
    own_scopes, scope_of, moments = {ROOT}, {}, [(0, events[0], ROOT)]
    for event in events:
        kind, node = event["type"], event["node"]
        if kind == "step.started" and event["scope"] in own_scopes and "parent" not in event:
            scope_of[event["seq"]] = event["scope"]
            if node == vantage.node:
                moments.append((len(vantage.levels) + (event["seq"] == vantage.step), event, event["scope"]))
        elif event.get("step") not in scope_of:
            continue
        elif kind == "scope.opened" and "workflow" not in event:
            own_scopes.add(event["seq"])
            moments += [(body_depth[node], event, event["seq"])] if node in body_depth else []
        elif kind in ("step.finished", "step.failed") and node in depth_of:
            moments.append((depth_of[node], event, scope_of[event["step"]]))
    return max(moments, key=lambda moment: (moment[0], moment[1]["seq"]))


def _names(plan: Plan, state: RunState, scope_id: int) -> tuple[JsonObject, JsonObject]:
    scopes = [state.scopes[scope_id]]
    while outer := state.enclosing(scopes[-1]):
        scopes.append(outer)
    # A container that a partial run stopped in has no real output.
    cut = {name for name, graph in plan.root.graphs.items() if any(node.id.startswith(STOP) for node in graph.nodes)}
    nodes = {name: step for name, step in ChainMap(*(scope.nodes for scope in scopes)).items() if name not in cut}
    names = {"input": scopes[-1].input, "state": state.store_of(scopes[0]).values, "nodes": nodes}
    return names | {"run": {"startedAt": state.started_at, "trigger": state.trigger}}, scopes[0].locals


def _ending(own: list[Event], events: list[Event]) -> tuple[JsonObject | None, JsonObject]:
    last = None
    names: JsonObject = {}
    for event in own:
        if event["type"] in ("step.finished", "step.failed"):
            last = {key: event.get(key) for key in ("route", "output", "error")}
            names |= {"output": event["output"]} if "output" in event else {}
        elif "locals" in event:
            names |= event["locals"]
    if closed := next((event for event in reversed(own) if event["type"] == "scope.closed"), None):
        steps = {
            event["seq"] for event in events if event["type"] == "step.started" and event["scope"] == closed["scope"]
        }
        ends = [event for event in events if event.get("step") in steps and "stop" in event]
        names["result"] = ends[-1]["output"] if ends else None
    return last, names
