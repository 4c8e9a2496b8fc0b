"""The words by which a run is found. Its `context` is never among them."""

from collections.abc import Iterator
from itertools import islice

from editor.workflows.searching import folded
from runtime.engine.state import Event
from runtime.language.data import Json

MOST_CHARACTERS = 1000
MOST_VALUES = 100
_SEARCHED = {"run.started": ("input",), "run.completed": ("outcome", "output"), "run.failed": ("error",)}


def words_of(events: list[Event]) -> str:
    """What these events add. Only a journal's first and last do, and at a cost that their size does not change."""
    ends = (events[0], events[-1]) if len(events) > 1 else events
    return "".join(f"{_words([end.get(key) for key in keys])} " for end in ends if (keys := _SEARCHED.get(end["type"])))


def _words(value: Json) -> str:
    parts = islice(_parts(value), MOST_VALUES)
    text = " ".join(str(part)[:MOST_CHARACTERS] for part in parts if isinstance(part, str | int | float))
    # An error may quote half a surrogate pair, which no database would take.
    return folded(text[:MOST_CHARACTERS].encode(errors="ignore").decode())


def _parts(value: Json) -> Iterator[Json]:
    yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _parts(part)
