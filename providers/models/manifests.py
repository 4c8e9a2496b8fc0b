"""A driver's folder: `manifest.yaml`, and the module that it names."""

import hashlib
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from providers.config.base import Entry
from runtime.language.problems import InvalidWorkflow
from runtime.language.wording import dotted
from runtime.language.yaml_text import parse_yaml

MANIFEST = "manifest.yaml"


class Manifest(Entry):
    api_version: Literal[1, "1"]
    kind: Literal["provider"]
    type: str
    entrypoint: str = Field(pattern=r"^(\./)?\w+(\.\w+)*(:\w+)?$")


def load_from(folder: Path) -> object:
    """What the manifest's entry point names. Raises `ValueError`."""
    module, _, attribute = _read(folder / MANIFEST).entrypoint.removeprefix("./").partition(":")
    module = module.removesuffix(".py")
    first = folder / module.partition(".")[0]
    if first.is_dir() or first.with_suffix(".py").exists():
        module = f"{_as_package(folder)}.{module}"
    try:
        return getattr(import_module(module), attribute or "driver")
    except (Exception, SystemExit) as error:
        raise ValueError(f"the driver in {folder} could not be loaded: {type(error).__name__}: {error}") from error


def _read(file: Path) -> Manifest:
    try:
        manifest = Manifest.model_validate(parse_yaml(file.read_bytes()).data)
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}") from None
    except InvalidWorkflow as error:
        raise ValueError(f"{file}:{error.problems[0].line or 1}: {error.problems[0].message.rstrip('.')}") from None
    except ValidationError as error:
        found = "; ".join(f"{dotted(each['loc']) or 'top'}: {each['msg']}" for each in error.errors())
        example = f"{{apiVersion: 1, kind: provider, type: {file.parent.name}, entrypoint: MODULE:NAME}}"
        raise ValueError(f"{file}: {found}. Write it as {example}") from None
    if manifest.type != file.parent.name:
        raise ValueError(f'{file}: the type "{manifest.type}" must be the name of its folder')
    return manifest


def _as_package(folder: Path) -> str:
    """A package of its own lets two drivers both have a `driver.py`, and lets each import its neighbours."""
    name = f"flowyard_driver_{hashlib.sha256(bytes(folder)).hexdigest()[:12]}"
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules.setdefault(name, module_from_spec(spec))
    return name
