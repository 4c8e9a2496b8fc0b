"""`${NAME}` references, and the configuration that the environment alone gives."""

import os
import re
from typing import TypeVar

from providers.config.base import Entry
from providers.config.entries import Config
from providers.config.models import ModelConfig, ModelOptions, ProviderConfig
from runtime.errors import CallError
from runtime.language.data import Json

REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
DEFAULT_MODEL = "gpt-4.1-mini"

E = TypeVar("E", bound=Entry)


def resolved(entry: E, *, owner: str, code: str) -> E:
    """A copy with its references filled in. A missing variable fails the call that needed it, under `code`."""

    def variable(reference: re.Match[str]) -> str:
        if not (value := os.environ.get(reference[1], "").strip()):
            fix = "Set it where Flowyard runs, then restart."
            raise CallError(code, f"{owner} needs the environment variable {reference[1]}, which is not set. {fix}")
        return value

    def fill(value: Json) -> Json:
        match value:
            case str():
                return REFERENCE.sub(variable, value)
            case tuple() | list():
                return type(value)(map(fill, value))
            case Entry():
                return resolved(value, owner=owner, code=code)
            case dict():
                return {key: fill(item) for key, item in value.items()}
        return value

    return entry.model_copy(update=fill(dict(entry)))


def config_from_environment() -> Config:
    """A base URL is enough, because local servers need no key."""
    fields = {"api_key": "OPENAI_API_KEY", "base_url": "OPENAI_BASE_URL"}
    references = {field: f"${{{name}}}" for field, name in fields.items() if os.environ.get(name)}
    if not references:
        return Config()
    options = ModelOptions(model=os.environ.get("OPENAI_MODEL") or DEFAULT_MODEL)
    kind = "openai-compatible" if "base_url" in references else "openai"
    return Config(
        providers={"openai": ProviderConfig.model_validate({"type": kind, "config": references})},
        models={"general": ModelConfig(provider="openai", config=options)},
    )
