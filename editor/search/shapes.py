from typing import Literal

from pydantic import Field

from editor.rest.shapes import In, Out
from editor.search.entries import KINDS, Kind

LONGEST_QUERY = 200
MOST_HITS = 100

Match = Literal["words", "some-words", "meaning"]
Meaning = Literal["off", "preparing", "ready", "failed"]


class QueryIn(In):
    q: str = Field(max_length=LONGEST_QUERY, description="What to find, in any words.")
    kind: list[Kind] = Field(list(KINDS), max_length=len(KINDS), description="Only these kinds.")
    limit: int = Field(20, ge=1, le=MOST_HITS)


class HitOut(Out):
    kind: Kind
    name: str
    title: str
    description: str = Field(description="Its first 300 characters.")
    categories: list[str]
    match: Match = Field(description="Whether it has every word, only some, or is close in meaning.")


class HitsOut(Out):
    items: list[HitOut] = Field(description="Best first.")
    total: int = Field(description="How many were found, whatever the limit.")
    meaning: Meaning = Field(description="Whether meaning was matched too. While `preparing`, more may be found soon.")
