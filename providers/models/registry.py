"""Finds drivers. Every place looked in is the operator's: the installation, the data folder, the files' folder."""

import logging
import os
import shutil
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from providers.models.driver import DriverConfig, ModelDriver
from providers.models.manifests import MANIFEST, load_from
from runtime.language.wording import choose_from

logger = logging.getLogger(__name__)

ENTRY_POINTS = "flowyard.providers"
DRIVERS = Path("drivers", "provider")
BUILT_IN = Path(__file__).parent / "builtin"
OFFERED_FIRST = ("anthropic", "google", "openai")


def find_driver(kind: str, workspace: Path | None = None) -> ModelDriver[Any]:
    """Raises `ValueError`, with a message that lacks its full stop, as pydantic's do."""
    folders = _built_in() if kind in _built_in() else _folders(workspace)
    if source := folders.get(kind) or _packaged().get(kind):
        return _load(source)
    advice = choose_from(kind, [*folders, *_packaged()]).rstrip(".")
    raise ValueError(f'no driver of the type "{kind}" is installed. {advice}')


def installed_drivers() -> dict[str, ModelDriver[Any]]:
    drivers = {}
    for kind in [*_folders(None), *_packaged()]:
        try:
            drivers[kind] = find_driver(kind)
        except ValueError as error:
            logger.warning('The provider type "%s" is left out: %s', kind, error)
    return drivers


def install_drivers(workspace: Path) -> list[str]:
    """Copies a configuration folder's drivers to the data folder, where a server finds them. Returns their types."""
    found = _folders_in(workspace)
    for kind, folder in found.items():
        if (copy := _data_folder() / DRIVERS / kind).resolve() != folder.resolve():
            shutil.copytree(folder, copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    return list(found)


def _folders(workspace: Path | None) -> dict[str, Path]:
    """A type is only ever a key here, never part of a path."""
    custom = _folders_in(_data_folder()) | (_folders_in(workspace) if workspace else {})
    return _built_in() | {kind: folder for kind, folder in custom.items() if kind not in _built_in()}


def _folders_in(root: Path) -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted((root / DRIVERS).glob(f"*/{MANIFEST}"))}


@cache
def _built_in() -> dict[str, Path]:
    return dict(sorted(_folders_in(BUILT_IN).items(), key=lambda found: found[0] not in OFFERED_FIRST))


def _data_folder() -> Path:
    return Path(os.environ.get("FLOWYARD_DATA", "").strip() or user_data_path("flowyard", appauthor=False)).expanduser()


def _packaged() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}


@cache
def _load(source: Path | EntryPoint) -> ModelDriver[Any]:
    where = source if isinstance(source, Path) else source.value
    driver = load_from(source) if isinstance(source, Path) else _load_packaged(source)
    if not isinstance(driver, ModelDriver):
        raise ValueError(f"the entry point of {where} must name a providers.models.driver.ModelDriver")
    if not (isinstance(driver.config, type) and issubclass(driver.config, DriverConfig)):
        raise ValueError(f"the config of {where} must be a subclass of providers.models.driver.DriverConfig")
    return driver


def _load_packaged(point: EntryPoint) -> object:
    try:
        return point.load()
    except (Exception, SystemExit) as error:
        raise ValueError(f"the driver {point.value} could not be loaded: {type(error).__name__}: {error}") from error
