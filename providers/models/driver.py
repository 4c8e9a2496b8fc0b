"""What a provider driver declares. Importing this loads no client library, and neither should importing a driver."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import Field
from pydantic_core import PydanticUndefined

from providers.config.base import Entry, Url

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model

    from providers.config.models import ModelOptions
    from runtime.ports import ModelRequest

__all__ = ["DriverConfig", "ModelDriver", "Target", "Url", "write_only"]

_SEALABLE = (str, str | None, dict[str, str])


def write_only(default: Any = PydanticUndefined, **field: Any) -> Any:
    """A pydantic `Field` whose value is encrypted at rest, never shown, and redacted from errors and results."""
    return Field(default, json_schema_extra={"writeOnly": True}, **field)


class DriverConfig(Entry):
    """The base of a driver's settings. Files spell their names in camelCase, and forms are made from them."""

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        secret = []
        for name, field in cls.model_fields.items():
            is_secret = isinstance(field.json_schema_extra, dict) and field.json_schema_extra.get("writeOnly")
            # The stored entry is validated too, and it holds ciphertext or a ${REFERENCE} in a secret's place.
            if "Secret" in str(field.annotation) or (
                is_secret and (field.annotation not in _SEALABLE or field.metadata)
            ):
                fix = "Declare it as str, str | None or dict[str, str] with write_only(), and no constraints."
                raise TypeError(f"The field {name} cannot be stored encrypted. {fix}")
            secret += [name] if is_secret else []
        cls.secret_fields = tuple(secret)


C = TypeVar("C", bound=DriverConfig)


@dataclass(frozen=True, slots=True)
class Target:
    """What a factory is asked for."""

    provider: str
    """The operator's name for the provider."""
    options: "ModelOptions"
    http: "AsyncClient"
    """Shared, and closed by Flowyard."""

    @property
    def model(self) -> str:
        return self.options.model


def without_tools(request: "ModelRequest") -> bool:
    """Most servers enforce a schema on every token, which leaves a model no way to call a tool."""
    return not request.tools


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelDriver(Generic[C]):
    display_name: str
    config: type[C]
    create_model: Callable[[C, Target], "Model"]
    """Called in a thread, once for each role and its settings, so it is the place for slow imports."""
    description: str = ""
    list_models: Callable[[C, "AsyncClient"], Awaitable[list[str]]] | None = None
    can_enforce_schema: Callable[["ModelRequest"], bool] = without_tools
    """Whether `replyFormat: auto` has the provider enforce this request's reply schema."""
