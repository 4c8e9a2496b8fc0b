"""The tests that a part of an expression depends on, as in `a.b if a.b is defined else 0`.

Which way a test goes is ignored. That misses a few mistakes, and never invents one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from jinja2 import nodes

from runtime.language.expressions.syntax import function_of

Trail = tuple[object, ...]
_COMPUTED = object()


def trail_of(node: nodes.Node | None) -> Trail:
    match node:
        case nodes.Name():
            return (node.name,)
        case nodes.Getattr():
            return (*trail_of(node.node), node.attr)
        case nodes.Getitem():
            return (*trail_of(node.node), node.arg.value if isinstance(node.arg, nodes.Const) else _COMPUTED)
    return (_COMPUTED,)


def _tested_trails(part: nodes.Node) -> Iterator[Trail]:
    if isinstance(part, nodes.Filter | nodes.Test) and function_of(part).guards:
        yield trail_of(part.node)
    elif isinstance(part, nodes.Compare) and isinstance(part.expr, nodes.Const) and part.ops[0].op in ("in", "notin"):
        yield (*trail_of(part.ops[0].expr), part.expr.value)


@dataclass(frozen=True, slots=True)
class _Facts:
    paths: set[Trail]
    read: set[Trail]
    tests_types: bool
    reads_nodes: bool


@lru_cache(maxsize=1024)
def _facts(test: nodes.Node) -> _Facts:
    parts = [test, *test.find_all(nodes.Node)]
    trails = (trail for part in parts for trail in _tested_trails(part))
    return _Facts(
        paths={trail[: length + 1] for trail in trails for length in range(len(trail))},
        read=set(map(trail_of, parts)),
        tests_types=any(isinstance(part, nodes.Test) and not function_of(part).guards for part in parts),
        reads_nodes=any(isinstance(part, nodes.Name) and part.name == "nodes" for part in parts),
    )


class Guards:
    def __init__(self) -> None:
        self.tests: list[tuple[nodes.Node, bool]] = []
        """Each test, and whether it chooses a branch."""

    def cover(self, path: nodes.Node) -> bool:
        """Whether this path, or a longer one, is tested for being there."""
        wanted = trail_of(path)
        return any(wanted in _facts(test).paths for test, _ in self.tests)

    def read(self, trail: Trail) -> bool:
        return any(trail in _facts(test).read for test, _ in self.tests)

    def test_types(self) -> bool:
        """Whether a value of the wrong type may have been turned away."""
        return any(_facts(test).tests_types for test, _ in self.tests)

    def read_nodes(self) -> bool:
        """Whether the branch depends on what earlier nodes did, which may be just what tells if another has run."""
        return any(is_branch and _facts(test).reads_nodes for test, is_branch in self.tests)
