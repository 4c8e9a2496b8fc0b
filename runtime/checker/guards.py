"""The tests that a part of an expression depends on, as in `a.b if a.b is defined else 0`.

Which way a test goes is ignored. That misses a few mistakes, and never invents one.
"""

from collections.abc import Iterator

from jinja2 import nodes

from runtime.language.expressions.syntax import function_of

Trail = tuple[object, ...]
_COMPUTED = object()


def _trail(node: nodes.Node | None) -> Trail:
    match node:
        case nodes.Name():
            return (node.name,)
        case nodes.Getattr():
            return (*_trail(node.node), node.attr)
        case nodes.Getitem():
            return (*_trail(node.node), node.arg.value if isinstance(node.arg, nodes.Const) else _COMPUTED)
    return (_COMPUTED,)


def _tested_trails(part: nodes.Node) -> Iterator[Trail]:
    if isinstance(part, nodes.Filter | nodes.Test) and function_of(part).guards:
        yield _trail(part.node)
    elif isinstance(part, nodes.Compare) and isinstance(part.expr, nodes.Const) and part.ops[0].op in ("in", "notin"):
        yield (*_trail(part.ops[0].expr), part.expr.value)


class Guards:
    def __init__(self) -> None:
        self.tests: list[tuple[nodes.Node, bool]] = []
        """Each test, and whether it chooses a branch."""

    def _parts(self, *, branches_only: bool = False) -> Iterator[nodes.Node]:
        for test, is_branch in self.tests:
            if is_branch or not branches_only:
                yield test
                yield from test.find_all(nodes.Node)

    def cover(self, path: nodes.Node) -> bool:
        """Whether this path, or a longer one, is tested for being there."""
        wanted = _trail(path)
        return any(trail[: len(wanted)] == wanted for part in self._parts() for trail in _tested_trails(part))

    def test_types(self) -> bool:
        """Whether a value of the wrong type may have been turned away."""
        return any(isinstance(part, nodes.Test) and not function_of(part).guards for part in self._parts())

    def read_nodes(self) -> bool:
        """Whether the branch depends on what earlier nodes did, which may be just what tells if another has run."""
        return any(isinstance(part, nodes.Name) and part.name == "nodes" for part in self._parts(branches_only=True))
