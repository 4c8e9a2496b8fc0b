"""Imports the operator's modules, and again once their files have changed."""

import sys
import sysconfig
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

_NOT_THE_OPERATORS = (
    *(Path(sysconfig.get_path(kind)).resolve() for kind in ("stdlib", "purelib", "platlib")),
    *(Path(__file__).resolve().parents[2] / package for package in ("runtime", "providers", "editor")),
)

_importing = threading.Lock()


@dataclass(frozen=True, slots=True)
class _File:
    path: Path
    stamp: tuple[int, int] | None


class Folder:
    """The modules that were imported from one folder. They may import each other, so they are reloaded together."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._files: dict[str, _File] = {}
        self.generation = 0

    @property
    def has_changed(self) -> bool:
        return any(_stamp(file.path) != file.stamp for file in list(self._files.values()))

    def load(self, name: str) -> ModuleType:
        with _importing:
            if self.has_changed:
                self._forget()
            if str(self._path) not in sys.path:
                sys.path.append(str(self._path))
            invalidate_caches()
            before, file = set(sys.modules), self._path / f"{name}.py"
            try:
                return _import_file(file) if file.is_file() else import_module(name)
            finally:
                self._remember(set(sys.modules) - before)

    def _remember(self, names: set[str]) -> None:
        for name in names:
            path = Path(getattr(sys.modules.get(name), "__file__", None) or "/")
            if path.suffix == ".py" and path.is_relative_to(self._path):
                if not any(path.is_relative_to(other) for other in _NOT_THE_OPERATORS):
                    self._files[name] = _File(path, _stamp(path))

    def _forget(self) -> None:
        for name, file in self._files.items():
            sys.modules.pop(name, None)
            # Python's own cache misses a change of the same size within one second.
            with suppress(OSError):
                Path(cache_from_source(str(file.path))).unlink()
        self._files = {}
        self.generation += 1


folder_at = cache(Folder)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


def _import_file(file: Path) -> ModuleType:
    """Under a name of its own, so that `calendar.py`, or `tools.py` in two folders, is the file that was meant."""
    name = f"{file.stem}_{sha256(bytes(file)).hexdigest()[:8]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None
        sys.modules[name] = module_from_spec(spec)
        try:
            exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(sys.modules[name]))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
