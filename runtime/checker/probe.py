"""What a node sees and can say while it is checked. `Node.check` is to this what `Node.run` is to a step."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from runtime.checker.declarations import marked_fields
from runtime.checker.findings import Finding
from runtime.checker.fitting import Fitting
from runtime.checker.inference import Inference
from runtime.checker.names import ONLY_IN, Names, Origin, unknown_state_key
from runtime.checker.outline import Severity, Site
from runtime.checker.permissions import check_host, permitted_tools
from runtime.language.data import Json
from runtime.language.document import ToolPermission, Workflow
from runtime.language.expressions.syntax import Form, parse
from runtime.language.plain import ValueFault, as_text
from runtime.language.problems import Path, Problem
from runtime.language.schema_shapes import shape_of
from runtime.language.shapes import ANY, BOOLEAN, NULL, Shape, both, either, list_of, of_data, of_kinds, record
from runtime.language.values import form_of, source_of
from runtime.language.wording import advice, dotted, excerpt
from runtime.nodes.base import Node
from runtime.times import parse_duration

if TYPE_CHECKING:
    from runtime.checker.flow import Flow

CAUGHT_BY_ERROR_ROUTES = ("type-mismatch", "unknown-path")
DURATION = of_kinds("string", "number")
_UNKNOWN_LOCALS = dict.fromkeys(ONLY_IN, ANY)
_DASHED_ID = re.compile(r"\bnodes\.(\w+)((?:-\w+)+)")


@cache
def _input_shape(node_type: type[Node]) -> Shape:
    return shape_of(node_type.input_shape)


class Probe:
    def __init__(self, flow: "Flow", site: Site) -> None:
        self.flow = flow
        self.site = site
        self.workflow = flow.outline.workflow
        self.problems: list[Problem] = []
        self.input = NULL
        self.output = ANY
        """On the main routes. `check` sets it."""
        self.outputs: dict[str, Shape] = {}
        """On each optional route."""
        self.origins: dict[Path, set[Origin]] = defaultdict(set)
        """For each field that has been looked at, where its data comes from."""
        self.own_names: dict[str, Mapping[str, Shape]] = {}
        """The names that only one field sees, such as `result` in `while`."""
        self.tools: list[ToolPermission] = []
        """The tools that the node may call."""
        self.children: list[Workflow] = []
        self.sends_write = False

    def examine(self) -> None:
        node, doubts = self.site.node, self.site.doubts
        self.input = self.value(node.input, "input")
        if node.timeout is not None:
            self.duration(node.timeout, "timeout")
        if doubts is None and node.input_shape:
            self.fit(self.input, _input_shape(type(node)), "the input", ("input",), "unknown-field")
        if not doubts:
            node.check(self)
        self._other_values(_UNKNOWN_LOCALS if doubts else {})
        if node.output_schema:
            self.require(self.output, node.output_schema, "the output", "outputSchema")
            self.output = both(self.output, shape_of(node.output_schema))
        if node.write:
            self._writes()

    def _other_values(self, names: Mapping[str, Shape]) -> None:
        for key, name in marked_fields(type(self.site.node), "x-value", True):
            if (value := getattr(self.site.node, name)) is not None and (key,) not in self.origins:
                self.value(value, key, **names)
        if self.site.body and self.site not in self.flow.given:
            self.body(**names)

    def _writes(self) -> None:
        declared = self.flow.outline.state_keys
        for key, value in self.site.node.write.items():
            shape = self.value(value, "write", key, output=self.output)
            if declared is not None and key not in declared:
                self.report(unknown_state_key(key, declared), ("write", key))
            elif declared:
                self.fit(shape, self.flow.writable[key], f'the write to "{key}"', ("write", key))

    def value(self, value: Json, /, *path: str | int, **names: Shape) -> Shape:
        """Checks the value at this path of the node. `names` are those that only it can see."""
        if names:
            self.own_names[str(path[0])] = names
        return (
            NULL if value is None else self._shape(value, path, Names(self.flow, self.site, names, self.origins[path]))
        )

    def condition(self, value: Json, /, *path: str | int, **names: Shape) -> None:
        self.fit(self.value(value, *path, **names), BOOLEAN, f'"{dotted(path)}"', path)

    def duration(self, value: Json, key: str) -> None:
        self.parsed(value, key, DURATION, parse_duration)

    def parsed(self, value: Json, key: str, wanted: Shape, read: Callable[[Json], object]) -> None:
        """For a value that the node reads with a function that raises `ValueError`."""
        shape = self.value(value, key)
        self.fit(shape, wanted, f'"{key}"', (key,))
        try:
            if len(shape.values) == 1 and shape.kinds <= wanted.kinds:
                read(shape.values[0])
        except ValueError as error:
            cause, _, fix = str(error).rpartition(". ")
            self.report(Finding("invalid-field", cause, fix), (key,))

    def require(self, shape: Shape, schema: Json, what: str, *path: str | int) -> None:
        self.fit(shape, shape_of(schema), what, path)

    def fit(self, shape: Shape, wanted: Shape, what: str, path: Path, stray_key_code: str = "unknown-path") -> None:
        if shape is not wanted and wanted is not ANY:
            for finding in Fitting(what, stray_key_code).misfits(shape, wanted):
                self.report(finding, path)

    def body(self, **given: Shape) -> Shape:
        """Checks the body, which sees these names, and gives the shape of its output."""
        self.flow.given[self.site] = given
        return self.flow.result_of(self.site.body) if self.site.body else ANY

    def arrivals(self) -> Shape:
        """The outputs of the nodes that lead here, by id."""
        arriving = defaultdict(list)
        for source, route in self.site.sources:
            arriving[source.id].append(self.flow.output_of(source, route))
            self.origins["input",].add(("output", source))
        return record({name: either(*shapes) for name, shapes in arriving.items()}, ()) if self.site.is_placed else ANY

    def child(self, name: str) -> Workflow | None:
        child = self.flow.outline.catalogue.workflows.get(name)
        self.children += [child] if child else []
        return child

    def permitted(self, name: Shape, *path: str | int) -> list[ToolPermission]:
        return permitted_tools(self, name, path)

    def call(self, tools: list[ToolPermission]) -> Shape:
        """Checks `input.arguments` for whichever of these tools is called, and gives the shape of the result."""
        catalogue = self.flow.outline.catalogue
        described = [catalogue.describe(permission.tool) for permission in tools]
        arguments = record({}) if self.input.lacks("arguments") else self.input.at("arguments")
        if len(described) == 1 and (tool := described[0]) and "null" not in arguments.kinds:
            self.require(arguments, tool.input_schema, f'the arguments of "{tool.name}"', "input", "arguments")
        return either(*(shape_of(tool and tool.output_schema) for tool in described))

    def request(self, url: Shape, *path: str | int) -> None:
        check_host(self, url, path)

    def report(self, finding: Finding, path: Path, source: str | None = None) -> None:
        is_caught = finding.code in CAUGHT_BY_ERROR_ROUTES and self.site.survives_failure
        place = f'In "{excerpt(source)}" of "{self.site.id}"' if source else f'In "{self.site.id}"'
        severity: Severity = "error" if finding.is_certain and not is_caught else "warning"
        message = f"{place}, {finding.cause}."
        self.flow.errors += severity == "error"
        self.problems.append(self.site.problem(finding.code, message, finding.fix, path + finding.path, severity))

    def _shape(self, value: Json, path: Path, names: Names) -> Shape:
        if isinstance(value, list):
            return list_of(either(*(self._shape(item, (*path, at), names) for at, item in enumerate(value))))
        if not isinstance(value, dict):
            return of_data(value)
        form = form_of(value)
        if form is None:
            return record({key: self._shape(item, (*path, key), names) for key, item in value.items()})
        if form == "literal":
            return of_data(value[form])
        return self._computed("expr" if form == "expr" else "template", value[form], (*path, form), names)

    def _computed(self, form: Form, written: Json, path: Path, names: Names) -> Shape:
        if not self.flow.goes_on():
            return ANY
        inference = Inference(names)
        try:
            shape = inference.shape(parse(form, source_of(form, written)))
        except ValueFault as fault:
            shape, inference.findings = ANY, [Finding("bad-expression", fault.cause, fault.fix)]
        for blank in inference.blanks if "when" in path else ():
            self.flow.blank_tests[self.site.area, blank] |= self.site.bit
        if inference.findings:
            for finding in list(self._dashed_ids(as_text(written))) or inference.findings[:20]:
                self.report(finding, path, as_text(written))
        return shape

    def _dashed_ids(self, source: str) -> Iterable[Finding]:
        """Jinja reads the dash as a minus, and what it then finds wrong would only confuse."""
        for start, rest in _DASHED_ID.findall(source):
            if start + rest in self.flow.outline.by_id:
                cause = f'the "-" in "{start}{rest}" is read as a minus'
                meant = f"nodes['{start}{rest}']"
                yield Finding("bad-expression", cause, advice(f"Write {meant}.", f"nodes.{start}{rest}", meant))
