"""The shape of what an expression gives, and what is sure to go wrong in it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jinja2 import nodes

from runtime.checker import operations
from runtime.checker.calls import Call
from runtime.checker.findings import Finding
from runtime.checker.guards import Guards, Trail, trail_of
from runtime.language.expressions.lookup import LOOP_FIELDS
from runtime.language.expressions.syntax import arguments_of, function_of
from runtime.language.shapes import ANY, BOOLEAN, NULL, TEXT, Shape, either, list_of, of_data, record

if TYPE_CHECKING:
    from runtime.checker.names import Names

LOOP = record(dict.fromkeys(LOOP_FIELDS, ANY))


class Inference:
    """`guarded` follows `Lowering.lenient`: it is set where a missing value goes on to `default` or `is defined`."""

    def __init__(self, names: "Names") -> None:
        self.names = names
        self.findings: list[Finding] = []
        self.variables: dict[str, Shape] = {}
        self.guards = Guards()
        self.blanks: list[Trail] = []
        """The paths read that are known to be null or missing."""

    def shape(self, node: nodes.Node, guarded: bool = False) -> Shape:
        return _RULES[type(node)](self, node, guarded)

    def judged(self, result: operations.Judged) -> Shape:
        if isinstance(result, Shape):
            return result
        self.findings.append(replace(result, is_certain=False) if self.guards.test_types() else result)
        return ANY

    def found(self, node: nodes.Node, shape: Shape, miss: Finding | None, guarded: bool) -> Shape:
        """A guard makes a possible miss fine, and a certain one harmless but still suspect."""
        if miss and not (guarded or self.guards.cover(node)):
            if miss.is_certain and self.names.was_tested(trail_of(node)):
                self.findings.append(replace(miss, is_certain=False))
            elif miss.is_certain or not self.guards.read_nodes():
                self.judged(miss)
        elif miss and miss.is_certain:
            self.blanks.append(trail_of(node))
            self.findings.append(replace(miss, is_certain=False))
        return shape

    @contextmanager
    def depending_on(self, test: nodes.Node, *, is_branch: bool = True) -> Iterator[None]:
        self.guards.tests.append((test, is_branch))
        yield
        self.guards.tests.pop()

    def name(self, node: nodes.Name, guarded: bool) -> Shape:
        if node.name == "null":
            return NULL
        return self.variables.get(node.name) or self.found(node, *self.names.read(node.name), guarded)

    def attribute(self, node: nodes.Getattr, guarded: bool) -> Shape:
        return self.member(node, node.attr, guarded)

    def subscript(self, node: nodes.Getitem, guarded: bool) -> Shape:
        if isinstance(node.arg, nodes.Slice):
            for end in node.arg.iter_child_nodes():
                self.shape(end)
            return self.judged(operations.sliced(self.shape(node.node, guarded)))
        key = self.shape(node.arg, guarded).only_text
        return operations.any_member(self.shape(node.node, guarded)) if key is None else self.member(node, key, guarded)

    def member(self, node: nodes.Getattr | nodes.Getitem, key: str, guarded: bool) -> Shape:
        owner = node.node
        if type(owner) is nodes.Name and owner.name in ("nodes", "state") and owner.name not in self.variables:
            read = self.names.node if owner.name == "nodes" else self.names.state_key
            return self.found(node, *read(key), guarded)
        shape = _RULES[type(owner)](self, owner, guarded)
        held = shape.keys.get(key) or self.found(node, *operations.member(shape, key), guarded)
        return self.null_at(trail_of(node)) if held.kinds == NULL.kinds else held

    def null_at(self, trail: Trail) -> Shape:
        """Such as a setting left empty. Behind a test of it, what reads it is written for another value."""
        self.blanks.append(trail)
        return ANY if self.guards.read(trail) or self.names.was_tested(trail) else NULL

    def call(self, node: nodes.Filter | nodes.Test | nodes.Call, guarded: bool) -> Shape:
        function = function_of(node)
        arguments = [self.shape(argument, function.guards) for argument in arguments_of(node)]
        options = {str(keyword.key): self.shape(keyword.value, function.guards) for keyword in node.kwargs}
        return self.judged(Call(function, arguments, options).result())

    def choice(self, node: nodes.CondExpr, guarded: bool) -> Shape:
        self.shape(node.test)
        with self.depending_on(node.test):
            return either(self.shape(node.expr1, guarded), self.shape(node.expr2, guarded) if node.expr2 else ANY)

    def logic(self, node: nodes.And | nodes.Or, guarded: bool) -> Shape:
        left = self.shape(node.left)
        with self.depending_on(node.left, is_branch=False):
            return either(left, self.shape(node.right, guarded and isinstance(node, nodes.Or)))

    def negation(self, node: nodes.Not, guarded: bool) -> Shape:
        self.shape(node.node)
        return BOOLEAN

    def arithmetic(self, node: nodes.BinExpr, guarded: bool) -> Shape:
        return self.judged(operations.arithmetic(node.operator, self.shape(node.left), self.shape(node.right)))

    def sign(self, node: nodes.UnaryExpr, guarded: bool) -> Shape:
        return self.judged(operations.signed(node.operator, self.shape(node.node)))

    def comparison(self, node: nodes.Compare, guarded: bool) -> Shape:
        left = self.shape(node.expr)
        for step in node.ops:
            right = self.shape(step.expr)
            self.judged(operations.compared(step.op, left, right))
            left = right
        return BOOLEAN

    def text(self, node: nodes.Concat | nodes.Output, guarded: bool) -> Shape:
        return operations.joined([self.shape(part) for part in node.nodes])

    def sequence(self, node: nodes.List | nodes.Tuple, guarded: bool) -> Shape:
        return list_of(either(*map(self.shape, node.items)))

    def mapping(self, node: nodes.Dict, guarded: bool) -> Shape:
        return operations.mapping([(self.shape(pair.key), self.shape(pair.value)) for pair in node.items])

    def template(self, node: nodes.Template, guarded: bool) -> Shape:
        parts = [self.shape(statement) for statement in node.body]
        return parts[0] if len(parts) == 1 else operations.joined(parts)

    def block(self, statements: Iterable[nodes.Node]) -> None:
        """It may not run, so whatever it sets is unknown afterwards."""
        before = dict(self.variables)
        for statement in statements:
            self.shape(statement)
        self.variables = {name: shape if before.get(name) is shape else ANY for name, shape in self.variables.items()}

    def branch(self, node: nodes.If, guarded: bool) -> Shape:
        depth = len(self.guards.tests)
        for arm in (node, *node.elif_):
            self.shape(arm.test)
            self.guards.tests.append((arm.test, True))
            self.block(arm.body)
        self.block(node.else_)
        del self.guards.tests[depth:]
        return TEXT

    def repetition(self, node: nodes.For, guarded: bool) -> Shape:
        outside = dict(self.variables)
        self.bind(node.target, self.judged(operations.walked(self.shape(node.iter))))
        if node.test:
            self.shape(node.test)
        self.variables["loop"] = LOOP
        with self.depending_on(nodes.List([node.iter, node.test] if node.test else [node.iter]), is_branch=False):
            self.block(node.body)
        self.variables = dict(outside)
        self.block(node.else_)
        self.variables = outside
        return TEXT

    def assignment(self, node: nodes.Assign, guarded: bool) -> Shape:
        self.bind(node.target, self.shape(node.node))
        return of_data("")

    def bind(self, target: nodes.Node, shape: Shape) -> None:
        if isinstance(target, nodes.Name):
            self.variables[target.name] = shape
        for part in target.iter_child_nodes():
            self.bind(part, ANY)


_RULES: dict[type[nodes.Node], Callable[[Inference, Any, bool], Shape]] = {
    nodes.Const: lambda self, node, guarded: of_data(node.value),
    nodes.TemplateData: lambda self, node, guarded: of_data(node.data),
    nodes.Name: Inference.name,
    nodes.Getattr: Inference.attribute,
    nodes.Getitem: Inference.subscript,
    nodes.CondExpr: Inference.choice,
    nodes.Not: Inference.negation,
    nodes.Compare: Inference.comparison,
    nodes.Dict: Inference.mapping,
    nodes.Template: Inference.template,
    nodes.If: Inference.branch,
    nodes.For: Inference.repetition,
    nodes.Assign: Inference.assignment,
    **dict.fromkeys((nodes.Filter, nodes.Test, nodes.Call), Inference.call),
    **dict.fromkeys((nodes.And, nodes.Or), Inference.logic),
    **dict.fromkeys((nodes.Add, nodes.Sub, nodes.Mul, nodes.Div), Inference.arithmetic),
    **dict.fromkeys((nodes.FloorDiv, nodes.Mod, nodes.Pow), Inference.arithmetic),
    **dict.fromkeys((nodes.Neg, nodes.Pos), Inference.sign),
    **dict.fromkeys((nodes.Concat, nodes.Output), Inference.text),
    **dict.fromkeys((nodes.List, nodes.Tuple), Inference.sequence),
}
