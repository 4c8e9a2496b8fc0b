"""A folder of configuration files: one for each section of `Config`, each optional."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from providers.config.base import Entry
from providers.config.entries import Config
from providers.config.toolsets import ToolsetConfig, ToolsetKind
from runtime.language.data import Json
from runtime.language.problems import InvalidWorkflow
from runtime.language.wording import dotted, suggest
from runtime.language.yaml_text import Parsed, dump_yaml, parse_yaml

SECTIONS = tuple(Config.model_fields)
VERSION = 1


class ConfigError(Exception):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
        """Each as `file:line: what is wrong`."""


def load_config(folder: Path | str) -> Config:
    folder = Path(folder).resolve()
    if not folder.is_dir():
        raise ConfigError([f"{folder} is not a folder. Name the folder that holds toolsets.yaml and the other files."])
    config, problems = Config(), []
    for file in sorted(folder.iterdir()):
        if file.stem.lower() in SECTIONS and file.suffix.lower() in (".yaml", ".yml"):
            try:
                config = _SectionFile(file).read().over(config)
            except ConfigError as error:
                problems += error.problems
    if problems:
        raise ConfigError(problems)
    toolsets = {name: _anchored(toolset, folder) for name, toolset in config.toolsets.items()}
    return config.model_copy(update={"toolsets": toolsets})


def dump_config(config: Config) -> dict[str, str]:
    """The text of each file that has entries, by file name. Secrets are written as they are given."""
    sections = config.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    return {f"{name}.yaml": dump_yaml({"version": VERSION, name: data}) for name, data in sections.items() if data}


def _anchored(toolset: ToolsetConfig, folder: Path) -> ToolsetConfig:
    if not (toolset.provider and toolset.is_local and (field := toolset.provider.path_field)):
        return toolset
    path: str = getattr(toolset.provider, field)
    absolute = path if path.startswith("${") else str(folder / Path(path).expanduser())
    return toolset.model_copy(update={"provider": toolset.provider.model_copy(update={field: absolute})})


class _SectionFile:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.section = file.stem.lower()
        self.parsed = self._parse()

    def read(self) -> Config:
        data = {} if self.parsed.data is None else self.parsed.data
        self._check_top(data)
        try:
            return Config.model_validate(
                {self.section: data.get(self.section)}, context={"workspace": self.file.parent}
            )
        except ValidationError as error:
            raise ConfigError([self._describe(detail) for detail in error.errors()]) from None

    def _parse(self) -> Parsed:
        try:
            return parse_yaml(self.file.read_bytes())
        except OSError as error:
            raise ConfigError([f"{self.file}: {error.strerror}."]) from None
        except InvalidWorkflow as error:
            raise ConfigError([f"{self.file}:{p.line or 1}: {p.message} {p.fix}" for p in error.problems]) from None

    def _check_top(self, data: Json) -> None:
        if not isinstance(data, dict):
            raise ConfigError([self._at((), f'Expected a map with "version" and "{self.section}".')])
        if unknown := [key for key in data if key not in ("version", self.section)]:
            raise ConfigError([self._at((key,), f'This file holds only "{self.section}".') for key in unknown])
        if str(data.get("version", VERSION)) != str(VERSION):
            raise ConfigError([self._at(("version",), f"Only version {VERSION} is known.")])

    def _describe(self, detail: ErrorDetails) -> str:
        path = _path_in(self.parsed.data, detail["loc"])
        if detail["type"] == "missing":
            return self._at(path, f'"{detail["loc"][-1]}" is missing.')
        if detail["type"] == "extra_forbidden":
            return self._at(path, _unknown_field(str(path[-1])))
        if detail["loc"][-1] == "[key]":
            return self._at(path, "A name is made of letters, digits, dots, dashes and underscores.")
        return self._at(path, detail["msg"].removeprefix("Value error, ") + ".")

    def _at(self, path: tuple[str | int, ...], message: str) -> str:
        field = f"{dotted(path)}: " if path else ""
        return f"{self.file}:{self.parsed.line_of(path) or 1}: {field}{message}"


def _path_in(data: Json, location: tuple[str | int, ...]) -> tuple[str | int, ...]:
    """Pydantic's location without the parts that the file lacks: union tags and missing fields."""
    path = []
    for key in location:
        with suppress(LookupError, TypeError):
            data = data[key]
            path.append(key)
    return tuple(path)


def _unknown_field(name: str) -> str:
    entries = (*Entry.__subclasses__(), *ToolsetKind.__subclasses__())
    known = [to_camel(field) for entry in entries for field in entry.model_fields]
    return "Unknown field. " + suggest(name, [field for field in known if field != name], "Move or remove it.")
