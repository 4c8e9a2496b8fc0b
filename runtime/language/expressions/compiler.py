"""Turns an expression or a template into a function of the names."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import missing

from runtime.language.data import Json
from runtime.language.expressions.lookup import look_up
from runtime.language.expressions.lowering import HELPERS, Lowering
from runtime.language.expressions.syntax import Form, parse
from runtime.language.filters.dates import now
from runtime.language.plain import MAX_SIZE, too_large

Names = Mapping[str, Json]


class _Generator(CodeGenerator):
    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """Yields values as they are. Jinja's own would make text of them, and compute constants without limits."""
        for part in node.nodes:
            self.writeline("yield ")
            self.visit(part, frame)

    def pop_assign_tracking(self, frame: Frame) -> None:
        """Nothing imports a template, so `set` has nothing to export."""
        self._assign_stack.pop()


class _Sandbox(SandboxedEnvironment):
    code_generator_class = _Generator
    getattr = getitem = staticmethod(look_up)  # type: ignore[assignment]

    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined, optimized=False)
        self.filters, self.tests, self.globals = HELPERS, {}, {}


class _Context:
    """All that generated code asks of Jinja's context, which takes longer to build than most expressions to run."""

    __slots__ = ("names",)

    def __init__(self, names: Names) -> None:
        self.names = names

    def resolve_or_missing(self, name: str) -> Json:
        return self.names.get(name, missing)

    def now(self) -> Json:
        return self.names.get("@now") or now()


_SANDBOX = _Sandbox()


def _generate(body: list[nodes.Node]) -> Callable[[Any], Iterator[Json]]:
    template = nodes.Template(body).set_lineno(1)
    return _SANDBOX.from_string(template).root_render_func  # type: ignore[arg-type]


@lru_cache(maxsize=4096)
def compile_source(form: Form, source: str) -> Callable[[Names], Json]:
    """The function's result may share lists and maps with the names."""
    tree = parse(form, source)
    if isinstance(tree, nodes.Template):
        render = _generate(Lowering(when_no_else="").statements(tree.body))
        return lambda names: _collect(render(_Context(names)))
    evaluate = _generate([nodes.Output([Lowering(when_no_else=None).strict(tree)])])

    def only_value(names: Names) -> Json:
        (value,) = evaluate(_Context(names))
        return value

    return only_value


def _collect(pieces: Iterator[str]) -> str:
    kept, size = [], 0
    for piece in pieces:
        size += len(piece)
        if size > MAX_SIZE:
            raise too_large()
        kept.append(piece)
    return "".join(kept)
