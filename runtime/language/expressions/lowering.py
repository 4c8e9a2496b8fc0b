"""Rewrites a parsed tree so that Jinja's generated code does nothing with a value but pass it to our functions.

Jinja lets a missing value hide in a list or pass a test. Here it travels only towards a guard, along a path or through
`default`, `or` and `if`; everywhere else it meets `defined`, which raises.
"""

from collections.abc import Callable, Iterable

from jinja2 import nodes

from runtime.language.data import Json
from runtime.language.expressions import operators
from runtime.language.expressions.lookup import defined
from runtime.language.expressions.syntax import arguments_of, function_of
from runtime.language.filters import FILTERS, FUNCTIONS, TESTS
from runtime.language.plain import as_text

HELPERS: dict[str, Callable[..., Json]] = {
    "defined": defined,
    "text": as_text,
    "signed": operators.signed,
    "concatenate": operators.concatenate,
    "chain": operators.compare_chain,
    "slice": operators.sliced,
    "list": operators.make_list,
    "map": operators.make_map,
    "each": operators.each,
    "now": lambda context: context.now(),
    **operators.ARITHMETIC,
    **operators.COMPARISONS,
    **{f"{kind.noun} {each.name}": each.call for kind in (FILTERS, TESTS, FUNCTIONS) for each in kind.values()},
}
_NOUNS = {nodes.Filter: FILTERS.noun, nodes.Test: TESTS.noun, nodes.Call: FUNCTIONS.noun}
_MAY_BE_MISSING = (nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Filter, nodes.Call, nodes.CondExpr, nodes.Or)


def _call(helper: str, *arguments: nodes.Expr, keywords: list[nodes.Keyword] | None = None) -> nodes.Expr:
    return nodes.Filter(arguments[0], helper, list(arguments[1:]), keywords or [], None, None)


class Lowering:
    def __init__(self, when_no_else: Json) -> None:
        self.when_no_else = when_no_else

    def statements(self, body: Iterable[nodes.Node]) -> list[nodes.Node]:
        return [self.statement(node) for node in body]

    def statement(self, node: nodes.Node) -> nodes.Node:
        match node:
            case nodes.If():
                branches = (self.statements(node.body), self.statements(node.elif_), self.statements(node.else_))
                return nodes.If(self.strict(node.test), *branches)
            case nodes.For():
                items, test = _call("each", self.strict(node.iter)), node.test and self.strict(node.test)
                return nodes.For(
                    node.target, items, self.statements(node.body), self.statements(node.else_), test, False
                )
            case nodes.Assign():
                return nodes.Assign(node.target, self.strict(node.node))
        assert isinstance(node, nodes.Output)
        return nodes.Output([_call("text", self.strict(part)) for part in node.nodes])

    def strict(self, node: nodes.Node) -> nodes.Expr:
        lowered = self.lenient(node)
        return _call("defined", lowered) if isinstance(node, _MAY_BE_MISSING) else lowered

    def lenient(self, node: nodes.Node) -> nodes.Expr:
        match node:
            case nodes.Name():
                return nodes.Const(None) if node.name == "null" else node
            case nodes.Const():
                return node
            case nodes.TemplateData():
                return nodes.Const(node.data)
            case nodes.Getattr():
                return nodes.Getattr(self.lenient(node.node), node.attr, "load")
            case nodes.Getitem(arg=nodes.Slice() as bounds):
                ends = (self.strict(end or nodes.Const(None)) for end in (bounds.start, bounds.stop, bounds.step))
                return _call("slice", self.lenient(node.node), *ends)
            case nodes.Getitem():
                return nodes.Getitem(self.lenient(node.node), self.lenient(node.arg), "load")
            case nodes.Filter() | nodes.Test() | nodes.Call():
                return self.call(node)
            case nodes.CondExpr():
                otherwise = self.lenient(node.expr2) if node.expr2 else nodes.Const(self.when_no_else)
                return nodes.CondExpr(self.strict(node.test), self.lenient(node.expr1), otherwise)
            case nodes.Or():
                return nodes.Or(self.strict(node.left), self.lenient(node.right))
        return self.operation(node)

    def operation(self, node: nodes.Node) -> nodes.Expr:
        match node:
            case nodes.And():
                return nodes.And(self.strict(node.left), self.strict(node.right))
            case nodes.Not():
                return nodes.Not(self.strict(node.node))
            case nodes.BinExpr():
                return _call(node.operator, self.strict(node.left), self.strict(node.right))
            case nodes.UnaryExpr():
                return _call("signed", self.strict(node.node), nodes.Const(node.operator))
            case nodes.Concat():
                return _call("concatenate", *map(self.strict, node.nodes))
            case nodes.Compare(ops=[only]):
                return _call(only.op, self.strict(node.expr), self.strict(only.expr))
            case nodes.Compare():
                steps = (part for step in node.ops for part in (nodes.Const(step.op), self.strict(step.expr)))
                return _call("chain", self.strict(node.expr), *steps)
            case nodes.Dict():
                parts = [self.strict(part) for pair in node.items for part in (pair.key, pair.value)]
                return _call("map", *parts) if parts else nodes.Dict([])
        assert isinstance(node, nodes.List | nodes.Tuple)
        return _call("list", *map(self.strict, node.items)) if node.items else nodes.List([])

    def call(self, node: nodes.Filter | nodes.Test | nodes.Call) -> nodes.Expr:
        function = function_of(node)
        if function is FUNCTIONS["now"]:
            return _call("now", nodes.ContextReference())
        lower = self.lenient if function.guards else self.strict
        keywords = [nodes.Keyword(keyword.key, lower(keyword.value)) for keyword in node.kwargs]
        return _call(f"{_NOUNS[type(node)]} {function.name}", *map(lower, arguments_of(node)), keywords=keywords)
