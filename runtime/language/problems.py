"""What is wrong with a document, where, and how to mend it."""

from dataclasses import dataclass, field
from typing import Literal

from runtime.language.data import JsonObject

Path = tuple[str | int, ...]
MAX_PROBLEMS = 1000


@dataclass(frozen=True, slots=True)
class Repair:
    title: str
    patch: list[JsonObject]
    """JSON Patch against the document that was checked."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Problem:
    code: str
    message: str
    fix: str
    severity: Literal["error", "warning"] = "error"
    node: str | None = None
    line: int | None = None
    path: Path = ()
    """Keys and indexes from the top of the document to the field at fault."""
    nodes: tuple[str, ...] = ()
    """The nodes on the way, for a problem that is about a path through the graph."""
    repairs: tuple[Repair, ...] = field(default=(), compare=False)
    """Edits that each remove the problem, the likeliest first."""


class InvalidWorkflow(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("; ".join(problem.message for problem in problems))
        self.problems = problems
