"""The one search, behind the UI, the API, the command line and MCP."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from editor.accounts.actors import Actor
from editor.connections.listing import refresh_stale_lists
from editor.search.entries import KINDS, Entry, Kind
from editor.search.index import tool_entries, workflow_entries
from editor.search.ranking import ranked
from editor.search.shapes import HitOut, HitsOut, Match, Meaning

SHOWN_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Found:
    matches: dict[Entry, Match]
    """Best first."""
    meaning: Meaning

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.matches]


def search(actor: Actor, query: str, *, kinds: Collection[Kind] = KINDS, limit: int = 20) -> HitsOut:
    """Leaves out what is archived."""
    if "tool" in kinds:
        refresh_stale_lists(actor.workspace_id)
    found = find(actor, query, kinds)
    hits = [_shown(entry, match) for entry, match in list(found.matches.items())[:limit]]
    return HitsOut(items=hits, total=len(found.matches), meaning=found.meaning)


def find(actor: Actor, query: str, kinds: Collection[Kind], *, archived: bool = False, any_word: bool = False) -> Found:
    """Those with only most of the words are left out if any has them all, unless `any_word` is enough."""
    entries = _entries(actor, kinds, archived)
    every, most, some = ranked(entries, query)
    partial = [*most, *some] if any_word else [] if every else most
    matches: dict[Entry, Match] = dict.fromkeys(every, "words")
    matches.update(dict.fromkeys(partial, "some-words"))
    return Found(matches, "off")


def _entries(actor: Actor, kinds: Collection[Kind], archived: bool) -> Sequence[Entry]:
    workflows = workflow_entries(actor.workspace_id, archived=archived) if {*kinds} - {"tool"} else []
    tools = tool_entries(actor.workspace_id) if "tool" in kinds else []
    return [entry for entry in workflows if entry.kind in kinds] + tools


def _shown(entry: Entry, match: Match) -> HitOut:
    return HitOut(
        kind=entry.kind,
        name=entry.name,
        title=entry.title,
        description=entry.description[:SHOWN_LENGTH],
        categories=list(entry.categories),
        match=match,
    )
