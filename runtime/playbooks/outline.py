"""A playbook's steps and where each leads, read without trusting it to be valid."""

from collections.abc import Iterator
from dataclasses import dataclass

from runtime.language.calls import field_of
from runtime.language.data import Json, JsonObject
from runtime.language.problems import Problem

END = "$end"
"""No id can be this, so a step may well be called `end`."""
TARGET_FIELDS = {"next": "next", "true": "onTrue", "false": "onFalse"}


@dataclass(frozen=True, slots=True)
class Link:
    index: int
    source: str
    route: str
    target: str


def is_playbook(document: Json) -> bool:
    return isinstance(document, dict) and document.get("kind") == "playbook"


def not_a_workflow(name: str, refused: str) -> Problem:
    """`refused` finishes the sentence "It cannot be …"."""
    return Problem(
        code="is-playbook",
        message=f'"{name}" is a playbook, which the server never executes, so it cannot be {refused}.',
        fix="Have an agent walk it, or use a workflow.",
        path=("kind",),
    )


def steps_of(document: JsonObject) -> Iterator[tuple[int, JsonObject]]:
    """Those that have an id, with their places in the list."""
    return ((at, step) for at, step in enumerate(field_of(document, "steps", list)) if field_of(step, "id", str))


def routes_of(step: JsonObject) -> tuple[str, ...]:
    return ("true", "false") if step.get("type") == "conditional" else ("next",)


def links_of(document: JsonObject) -> Iterator[Link]:
    steps = list(steps_of(document))
    ids = [*(step["id"] for _, step in steps), END, END]
    for place, (index, step) in enumerate(steps):
        for distance, route in enumerate(routes_of(step), start=1):
            named = step.get(TARGET_FIELDS[route])
            yield Link(index, step["id"], route, named if isinstance(named, str) else ids[place + distance])
