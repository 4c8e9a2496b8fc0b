"""The one search, behind the UI, the API, the command line and MCP."""

from collections.abc import Collection
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain

from editor.accounts.actors import Actor
from editor.connections.listing import refresh_stale_lists
from editor.search.entries import KINDS, Entry, Kind, words_of
from editor.search.index import tool_entries, workflow_entries
from editor.search.meaning import Shelves, closeness
from editor.search.ranking import ranked
from editor.search.shapes import HitOut, HitsOut, Match, Meaning

SHOWN_LENGTH = 300
MOST_BY_MEANING = 10
SHORTEST_MEANING = 3
LEAST_COSINE = 0.28
COSINE_SPREAD = 0.2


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
    shelves = _shelves(actor.workspace_id, kinds, archived)
    every, most, some = ranked([entry for entry in chain(*shelves.values()) if entry.kind in kinds], query)
    cosines, meaning = closeness(shelves, " ".join(words_of(query)))
    near = _nearest({entry: cosine for entry, cosine in cosines.items() if entry.kind in kinds}, query)
    tiers: list[tuple[Match, list[Entry]]] = [
        ("words", every),
        ("some-words", most if any_word or not every else []),
        ("meaning", near),
        ("some-words", some if any_word else []),
    ]
    matches: dict[Entry, Match] = {}
    for match, entries in tiers:
        matches.update((entry, match) for entry in entries if entry not in matches)
    return Found(matches, meaning)


def _shelves(workspace_id: int, kinds: Collection[Kind], archived: bool) -> Shelves:
    shelves = {}
    if {*kinds} - {"tool"}:
        name = "archived" if archived else "workflows"
        shelves[f"{workspace_id}-{name}"] = workflow_entries(workspace_id, archived=archived)
    if "tool" in kinds:
        shelves[f"{workspace_id}-tools"] = tool_entries(workspace_id)
    return shelves


def _nearest(cosines: dict[Entry, float], query: str) -> list[Entry]:
    # A letter or two is the start of a word, and means nothing yet.
    if len("".join(words_of(query))) < SHORTEST_MEANING:
        return []
    nearest = nlargest(MOST_BY_MEANING, cosines, key=cosines.__getitem__)
    return [entry for entry in nearest if cosines[entry] >= max(LEAST_COSINE, cosines[nearest[0]] - COSINE_SPREAD)]


def _shown(entry: Entry, match: Match) -> HitOut:
    return HitOut(
        kind=entry.kind,
        name=entry.name,
        title=entry.title,
        description=entry.description[:SHOWN_LENGTH],
        categories=list(entry.categories),
        match=match,
    )
