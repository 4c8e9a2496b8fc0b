"""Ranks by words: rare ones count for more, and so do whole ones and those in a title."""

from collections import Counter
from collections.abc import Sequence
from math import log

from py_rust_stemmers import SnowballStemmer

from editor.search.entries import Entry, spaced, words_of

MOST_WORDS = 24
_FIELD_WEIGHTS = (4.0, 3.0, 2.0, 1.5, 0.6)
_SHORTEST_STEM = 3
_FILLERS = frozenset(words_of("a an and are at be by can do for from how i in is it me my of on or that the to with"))
_STEMMER = SnowballStemmer("english")

Forms = list[tuple[str, float]]


def ranked(entries: Sequence[Entry], query: str) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """Those with every word, those with most of the words and those with only some, each best first."""
    terms = _terms(query)
    scores: dict[Entry, float] = {}
    matched: Counter[Entry] = Counter()
    for forms in map(_forms, terms):
        having = _having(entries, forms)
        rarity = log(1 + len(entries) / (1 + len(having)))
        for entry in having:
            scores[entry] = scores.get(entry, 0) + rarity * _weight(entry, forms)
        matched.update(having)
    phrase = spaced(query)
    best = sorted(scores, key=lambda entry: (-_with_phrase(entry, phrase, scores[entry]), entry.name))
    return (
        [entry for entry in best if matched[entry] == len(terms)],
        [entry for entry in best if len(terms) / 2 < matched[entry] < len(terms)],
        [entry for entry in best if matched[entry] <= len(terms) / 2],
    )


def _terms(query: str) -> list[str]:
    words = list(dict.fromkeys(words_of(query)))
    return ([word for word in words if word not in _FILLERS] or words)[:MOST_WORDS]


def _forms(word: str) -> Forms:
    """What counts as the word, best first: itself, a word that it begins, its stem, and the inside of a word."""
    forms = [(f" {word} ", 1.0), (f" {word}", 0.8)]
    # A stem such as "summari" does not begin "summary" until it loses its last letter.
    stem = _STEMMER.stem_word(word).removesuffix("i")
    if len(stem) >= _SHORTEST_STEM and stem != word:
        forms.append((f" {stem}", 0.6))
    # Scripts without spaces have short words, all of them inside others.
    if len(word) >= _SHORTEST_STEM or not word.isascii():
        forms.append((word, 0.35))
    return forms


def _having(entries: Sequence[Entry], forms: Forms) -> set[Entry]:
    widest = [form for form, _ in forms if not any(other in form for other, _ in forms if other != form)]
    return {entry for form in widest for entry in entries if form in entry.text}


def _weight(entry: Entry, forms: Forms) -> float:
    best = 0.0
    for field, weight in zip(entry.fields, _FIELD_WEIGHTS, strict=True):
        if weight <= best:
            break
        for form, share in forms:
            if form in field:
                best = max(best, weight * share)
                break
    return best


def _with_phrase(entry: Entry, phrase: str, score: float) -> float:
    title, name = entry.fields[:2]
    if phrase in (title, name):
        return score * 4
    # Of two titles with the same words, the shorter is more about them.
    return score * (1.3 if phrase in entry.text else 1) * (1 + 1 / (4 + title.count(" ")))
