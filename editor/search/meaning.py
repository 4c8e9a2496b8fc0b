"""Matching by meaning. A thread loads the model and embeds in bulk, so that no request waits for either."""

import atexit
import logging
import threading
import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from editor.search.embedding import Model, cache_folder, is_wanted
from editor.search.entries import Entry
from editor.search.shapes import Meaning
from editor.search.vectors import Vectors, cosines

if TYPE_CHECKING:
    from editor.search.embedding import Vector

logger = logging.getLogger(__name__)

FEW = 4
"""So many a request embeds by itself, so that what was just saved is found at once."""
BATCH = 16
RETRY_SECONDS = 600

Shelves = Mapping[str, Sequence[Entry]]


def closeness(shelves: Shelves, query: str) -> tuple[dict[Entry, float], Meaning]:
    """Cosines, for the entries that are embedded so far."""
    return _embedder().closeness(shelves, query) if is_wanted() else ({}, "off")


class Embedder:
    def __init__(self) -> None:
        self._model: Model | None = None
        self._vectors: dict[str, Vectors] = {}
        self._waiting: dict[str, Sequence[Entry]] = {}
        self._retry_at = 0.0
        self._is_working = False
        self._lock = threading.Lock()
        self._embedding = threading.Lock()
        # A thread that comes back from native code while Python shuts down aborts the process.
        atexit.register(self._embedding.acquire, timeout=5)

    def closeness(self, shelves: Shelves, query: str) -> tuple[dict[Entry, float], Meaning]:
        if time.monotonic() < self._retry_at:
            return {}, "failed"
        model, known = self._model, {}
        for name, entries in shelves.items():
            known.update(self._caught_up(model, name, entries))
        if model is None:
            return {}, "preparing"
        is_whole = len(known) == sum(map(len, shelves.values()))
        return cosines(known, model.embed([query])[0]), "ready" if is_whole else "preparing"

    def _caught_up(self, model: Model | None, name: str, entries: Sequence[Entry]) -> dict[Entry, "Vector"]:
        vectors = self._vectors.setdefault(name, Vectors(cache_folder() / f"{name}.npz"))
        known = vectors.known(entries)
        lacking = [entry for entry in entries if entry not in known]
        if model and 0 < len(lacking) <= FEW:
            known |= vectors.add(model, lacking)
        if lacking or not vectors.is_filed(entries):
            self._ask_for(name, entries)
        return known

    def _ask_for(self, name: str, entries: Sequence[Entry]) -> None:
        with self._lock:
            self._waiting[name] = entries
            if not self._is_working:
                self._is_working = True
                threading.Thread(target=self._work, name="embedder", daemon=True).start()

    def _work(self) -> None:
        try:
            model = self._model = self._model or Model()
            while job := self._next():
                self._fill(model, *job)
        except Exception:
            logger.exception("Search matches only words for now: the embedding model cannot be used.")
            with self._lock:
                self._retry_at, self._is_working = time.monotonic() + RETRY_SECONDS, False

    def _next(self) -> tuple[Vectors, Sequence[Entry]] | None:
        with self._lock:
            self._is_working = bool(self._waiting)
            name = next(iter(self._waiting), None)
            return None if name is None else (self._vectors[name], self._waiting.pop(name))

    def _fill(self, model: Model, vectors: Vectors, entries: Sequence[Entry]) -> None:
        if vectors.lacking(entries):
            vectors.read()
        # A batch is padded to its longest text.
        lacking = sorted(vectors.lacking(entries), key=lambda entry: len(entry.gists[-1]))
        for start in range(0, len(lacking), BATCH):
            with self._embedding:
                vectors.add(model, lacking[start : start + BATCH])
        vectors.keep_only(entries)


_embedder = cache(Embedder)
