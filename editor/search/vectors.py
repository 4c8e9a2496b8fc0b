"""The vectors of one list of entries, in memory and in a file that spares a restart from making them again."""

import logging
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from editor.search.embedding import Model
from editor.search.entries import Entry

if TYPE_CHECKING:
    from editor.search.embedding import Vector

logger = logging.getLogger(__name__)


def cosines(known: dict[Entry, "Vector"], query: "Vector") -> dict[Entry, float]:
    """Of each entry's closest gist."""
    import numpy

    # Not `@`, which would start a pool of threads that spin on every core.
    found = numpy.einsum("egd,d->eg", numpy.array(list(known.values())), query).max(axis=1).tolist() if known else []
    return dict(zip(known, found, strict=True))


class Vectors:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._by_digest: dict[str, Vector] = {}
        self._in_file: set[str] | None = None

    def known(self, entries: Sequence[Entry]) -> dict[Entry, "Vector"]:
        """For each entry that has them, a row for each of its gists."""
        return {entry: rows for entry in entries if (rows := self._by_digest.get(entry.digest)) is not None}

    def lacking(self, entries: Sequence[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.digest not in self._by_digest]

    def add(self, model: Model, entries: Sequence[Entry]) -> dict[Entry, "Vector"]:
        import numpy

        columns = [model.embed(gists) for gists in zip(*(entry.gists for entry in entries), strict=True)]
        made = dict(zip(entries, numpy.stack(columns, axis=1), strict=True))
        self._by_digest.update((entry.digest, rows) for entry, rows in made.items())
        return made

    def is_filed(self, entries: Sequence[Entry]) -> bool:
        return self._in_file == {entry.digest for entry in entries}

    def read(self) -> None:
        """Takes in what an earlier process, or another one, has made."""
        import numpy

        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), self._file.open("rb") as file:
            stored = numpy.load(file)
            self._by_digest.update(zip(stored["digests"].tolist(), stored["vectors"], strict=True))
            self._in_file = set(stored["digests"].tolist())

    def keep_only(self, entries: Sequence[Entry]) -> None:
        kept = {entry.digest: self._by_digest[entry.digest] for entry in entries}
        self._by_digest = dict(kept)
        if not self.is_filed(entries):
            self._in_file = set(kept)
            try:
                self._write(kept)
            except OSError as error:
                logger.warning("Search cannot keep its vectors in %s: %s", self._file, error)

    def _write(self, kept: dict[str, "Vector"]) -> None:
        import numpy

        self._file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._file.parent) as folder:
            draft = Path(folder, self._file.name)
            numpy.savez(draft, digests=list(kept), vectors=list(kept.values()))
            draft.replace(self._file)
