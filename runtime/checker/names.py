"""What the names in an expression stand for at one node."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from runtime.checker.findings import Finding
from runtime.checker.guards import Trail
from runtime.checker.outline import Site
from runtime.language.shapes import ANY, MAP, TEXT, Shape, record
from runtime.language.wording import advice, choose_from, did_you_mean, suggest

if TYPE_CHECKING:
    from runtime.checker.flow import Flow

Origin = tuple[Literal["input", "output", "given", "state", "anything"], Site | str | None]
"""Where data comes from: the workflow's input, a node's output, what a container gives its body, or a state key."""
Reading = tuple[Shape, Finding | None]

FIXED = {"run": record({"id": TEXT, "startedAt": TEXT, "trigger": ANY}), "context": MAP}
ONLY_IN = {
    "output": '"write"',
    "result": '"while", "carry" and "until"',
    **dict.fromkeys(("item", "index"), "the body of a map"),
    **dict.fromkeys(("carry", "iteration"), "the body of a loop"),
    "event": "the body of an on-trigger",
}


class Names:
    def __init__(self, flow: "Flow", site: Site, extra: Mapping[str, Shape], origins: set[Origin]) -> None:
        self.flow = flow
        self.site = site
        self.extra = extra
        self.origins = origins

    def read(self, name: str) -> Reading:
        if name in self.extra:
            self.origins.add(("output" if name in ("output", "result") else "given", self.site))
            return self.extra[name], None
        if name == "input":
            self.origins.add(("input", None))
            return self.flow.input, None
        if name in ("state", "nodes"):
            self.origins.add(("anything", None))
            return MAP, None
        return (FIXED[name], None) if name in FIXED else self.local(name)

    def local(self, name: str) -> Reading:
        visible: list[str] = []
        for outer in self.site.outwards():
            if (container := outer.area.container) and name in (given := self.flow.given[container]):
                if name not in ("index", "iteration"):
                    self.origins.add(("given", container))
                if name == "carry":
                    self.flow.look_again(self.site)
                return given[name], None
            visible += self.flow.given[container] if container else ()
        return ANY, Finding("bad-expression", f'there is nothing named "{name}" here', self.name_fix(name, visible))

    def name_fix(self, name: str, visible: list[str]) -> str:
        if name in ONLY_IN:
            return f"It exists only in {ONLY_IN[name]}."
        for prefix, known in (
            ("nodes", self.flow.outline.by_id),
            ("input", self.flow.input.keys),
            ("state", self.flow.state),
        ):
            if name in known:
                return did_you_mean(name, f"{prefix}.{name}{'.output' if prefix == 'nodes' else ''}")
        known_names = ["input", "state", "nodes", *FIXED, *self.extra, *visible]
        return suggest(name, known_names, f"Start from {', '.join(known_names)}, or put text in quotes.")

    def was_tested(self, blank: Trail) -> bool:
        """Whether a condition or switch on the way here reads this null or missing path."""
        return any(
            self.flow.blank_tests[outer.area, blank] & outer.area.reach.upstream[outer]
            for outer in self.site.outwards()
        )

    def state_key(self, key: str) -> Reading:
        declared = self.flow.outline.state_keys
        self.origins.add(("state", key))
        if declared is None:
            return ANY, None
        if key not in declared:
            return ANY, unknown_state_key(key, declared)
        if "default" in declared[key] or self.flow.is_written_before(key, self.site):
            return self.flow.state[key], None
        cause = f'the state key "{key}" has no default, and may not have been written yet'
        fix = advice('Give it a "default".', key)
        return self.flow.state[key], Finding("maybe-undefined", cause, fix, is_certain=False)

    def node(self, name: str) -> Reading:
        for reader in self.site.outwards():
            if source := reader.area.by_id.get(name):
                self.origins.add(("output", source))
                return self.step_of(source, reader)
        if elsewhere := self.flow.outline.by_id.get(name):
            holder = elsewhere.area.container
            fix = f'Return the value from an end of that body, and read the output of "{holder and holder.id}".'
            return ANY, Finding("not-upstream", f'"{name}" is in a body, and cannot be seen from outside it', fix)
        if not all(area.is_whole for area in self.flow.outline.areas):
            return ANY, None
        return ANY, Finding("unknown-node", f'there is no node "{name}"', choose_from(name, self.flow.outline.by_id))

    def step_of(self, source: Site, reader: Site) -> Reading:
        reach = source.area.reach
        if not reader.is_placed:
            return ANY, None
        if not reach.upstream[reader] & source.bit:
            fix = f'Connect "{source.id}" ahead of "{reader.id}", or remove the reference.'
            fix = 'A node cannot read itself. In "write", use "output".' if source is self.site else fix
            return ANY, Finding("not-upstream", f'"{source.id}" cannot have run before it', fix)
        shape = self.flow.step_shape(source, reader, self.site)
        if reach.finished.get(reader, source.bit) & source.bit:
            return shape, None
        cause = f'"{source.id}" does not run on every path to "{reader.id}"'
        fix = 'Add "| default(…)", or test it with "is defined".'
        return shape, Finding("maybe-undefined", cause, fix, is_certain=False)


def unknown_state_key(key: str, declared: Mapping[str, object]) -> Finding:
    fix = suggest(key, declared, "Declare it under stateSchema.properties.")
    return Finding("unknown-state-key", f'there is no state key "{key}"', fix)
