"""The data at hand for one node of a draft: what a recent test run recorded, with today's pins over it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from pydantic import ValidationError

from editor.authoring.reading import Reading
from editor.authoring.recorded import Recorded, Vantage, recorded_in
from editor.rest.problems import not_found
from editor.runs.models import Run
from runtime.checker.outline import Site
from runtime.engine.pins import pinned_error
from runtime.errors import StepError
from runtime.language.data import JsonObject
from runtime.language.document import Pin
from runtime.language.values import compile_value

RUNS_LOOKED_AT = 5


@dataclass(slots=True)
class Scene:
    names: JsonObject
    locals: JsonObject = field(default_factory=dict)
    run: Run | None = None
    is_reached: bool = False
    """Whether this data leads to the node, so that it can run on it."""
    last: JsonObject | None = None
    own_names: JsonObject = field(default_factory=dict)


def scene_of(reading: Reading, node: str, run_id: UUID | None, step: int | None = None) -> Scene:
    """From that run, or else from the latest test run that got as far as the node."""
    site = reading.outline.by_id.get(node)
    outwards = list(site.outwards()) if site else []
    levels = tuple(
        (each.area.container.id if each.area.container else None, frozenset(source.id for source in each.earlier()))
        for each in reversed(outwards)
    )
    runs = _candidates(reading, run_id)
    records = ((run, recorded_in(run, Vantage(node, levels, step if run.id == run_id else None))) for run in runs)
    scenes = []
    for run, recorded in records:
        if recorded:
            scenes.append(scene := _scene(reading, site, run, recorded))
            if site and scene.is_reached:
                left_out = [source for source in reversed(site.readable()) if source.id not in recorded.covers]
                _add_other_branches(scene, left_out, (older for _, older in records if older))
                return scene
    return scenes[0] if scenes else _scene(reading, site, None, Recorded({}, {}, len(levels) < 2, None, {}))


def _add_other_branches(scene: Scene, left_out: list[Site], earlier: Iterable[Recorded]) -> None:
    """A partial run leaves out the branches beside its own. Earlier runs on the same input may have them."""
    nodes = scene.names["nodes"]
    for recorded in earlier if left_out else ():
        steps = recorded.names["nodes"] if recorded.names["input"] == scene.names["input"] else {}
        for site in left_out:
            if site.id in steps and _arrives(site, nodes):
                nodes.setdefault(site.id, steps[site.id])


def _candidates(reading: Reading, run_id: UUID | None) -> list[Run]:
    runs = Run.objects.visible_to(reading.actor).filter(workflow=reading.workflow).only("created_at")
    named = list(runs.filter(id=run_id)) if run_id else []
    if run_id and not named:
        raise not_found("run of this workflow", run_id)
    tests = runs.filter(version__number=None).order_by("-created_at")[:RUNS_LOOKED_AT]
    return list(dict.fromkeys([*named, *tests]))


def _scene(reading: Reading, site: Site | None, run: Run | None, recorded: Recorded) -> Scene:
    declared, held = reading.outline.state_keys or {}, recorded.names.get("state", {})
    state = {
        key: held.get(key, each.get("default")) for key, each in declared.items() if key in held or "default" in each
    }
    steps = recorded.names.get("nodes", {})
    nodes = {source.id: steps[source.id] for source in (site.readable() if site else ()) if source.id in steps}
    # A run's own context is never given back, and an expression could spell it out.
    names = (
        recorded.names | recorded.locals | {"state": state, "nodes": nodes, "context": {"user": reading.actor.username}}
    )
    for reader in reversed(list(site.outwards())) if site else ():
        for source in reversed(reader.earlier()):
            with suppress(StepError, ValidationError):  # A pin that cannot be computed leaves what was recorded.
                nodes |= _pinned_step(reading, source, reader, names)
    is_reached = site is not None and recorded.is_inside and _arrives(site, nodes)
    return Scene(names, recorded.locals, run, is_reached, recorded.last, recorded.own_names)


def _pinned_step(reading: Reading, source: Site, reader: Site, names: JsonObject) -> JsonObject:
    if source.id not in reading.pins:
        return {}
    usual = next(iter(source.main or ()), "next")
    steps = [(step.route or usual, step.output) for step in Pin.model_validate(reading.pins[source.id]).steps]
    leading = source.area.reach.routes_between(source, reader)
    route, written = next((step for step in reversed(steps) if step[0] in leading), steps[-1])
    output = compile_value(written)(names)
    result = {"output": None, "error": pinned_error(output)} if route == "error" else {"output": output, "error": None}
    return {source.id: result | {"route": route}}


def _arrives(site: Site, nodes: JsonObject) -> bool:
    taken = (nodes.get(source.id, {}).get("route") == route for source, route in site.sources)
    return site is site.area.start or any(taken)
