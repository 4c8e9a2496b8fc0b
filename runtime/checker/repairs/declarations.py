"""Repairs that declare or permit what a node uses."""

import re
from collections.abc import Iterator

from runtime.checker.repairs.case import Case
from runtime.language.data import Json, JsonObject
from runtime.language.problems import Repair
from runtime.language.shapes import Shape
from runtime.nodes.end import End

_BLANKS: JsonObject = {"string": "", "number": 0, "boolean": False, "array": []}


def blank_of(shape: Shape) -> Json:
    """The emptiest value of this shape."""
    if "null" in shape.kinds:
        return None
    if shape.values:
        return shape.values[0]
    if "object" in shape.kinds:
        return {key: blank_of(shape.at(key)) for key in sorted(shape.required)}
    return next((blank for kind, blank in _BLANKS.items() if kind in shape.kinds), None)


def declare_outcome(case: Case) -> Iterator[Repair]:
    ends = (site.node for site in case.outline.top.sites if isinstance(site.node, End))
    # Until outcomes are declared there is "ok", which other ends may rely on.
    keeps_ok = case.outline.workflow.outcomes is None and any(end.outcome in (None, "ok") for end in ends)
    yield Repair(f'Add the outcome "{case.word}"', case.append(("outcomes",), *["ok"] * keeps_ok, case.word))


def declare_state_key(case: Case) -> Iterator[Repair]:
    if key := case.word:
        yield Repair(f'Add "{key}" to the state', [case.put(("stateSchema", "properties", key), {"default": None})])


def give_default(case: Case) -> Iterator[Repair]:
    if (key := case.word) and case.meant is None:
        default = case.put(("stateSchema", "properties", key, "default"), blank_of(case.flow.state[key]))
        yield Repair(f'Give "{key}" an empty default', [default])


def permit_tool(case: Case) -> Iterator[Repair]:
    name = case.word or ""
    if re.fullmatch(r"[^/\s]+/\S+", name):
        yield Repair(f'Permit "{name}"', case.append(("permissions", "tools"), {"tool": name}))
    for tool in case.outline.catalogue.tools:
        if tool.partition("/")[2] == name:
            yield Repair(f'Permit "{tool}"', case.append(("permissions", "tools"), {"id": name, "tool": tool}))


def permit_host(case: Case) -> Iterator[Repair]:
    if host := case.word:
        yield Repair(f"Permit {host}", case.append(("permissions", "hosts"), host))
