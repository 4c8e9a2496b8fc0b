"""What the built-in tools take and give."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

Recipients = Annotated[list[str], Field(max_length=100)]


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, extra="forbid", defer_build=True)


class Place(Shape):
    key: str = Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")
    shared: bool = Field(False, description="One value for all users of the deployment, not one for each.")


class Get(Place):
    default: Any = Field(None, description="The value when nothing is stored.")


class Set(Place):
    value: Any


class Append(Place):
    value: Any = Field(None, description="One element to add.")
    values: list[Any] | None = Field(None, description="Several elements to add, in place of one value.")
    keep: int | None = Field(None, ge=1, description="Keep only this many of the latest elements.")

    @model_validator(mode="after")
    def _has_one_kind_of_addition(self) -> Self:
        if ("value" in self.model_fields_set) == (self.values is not None):
            raise ValueError("give either value or values")
        return self


class Recalled(Shape):
    value: Any
    found: bool


class Stored(Shape):
    key: str


class Mail(Shape):
    to: str | Annotated[Recipients, Field(min_length=1)]
    cc: Recipients = Field(default_factory=list)
    subject: str = Field(max_length=900)
    body: str = Field(max_length=1_000_000, description="Plain text.")


class Sent(Shape):
    message_id: str


class Reference(Shape):
    # A reference is often passed on whole, with a name or a size beside these two.
    model_config = ConfigDict(extra="ignore")

    source: str = Field(description="An MCP toolset, or `http`.")
    uri: str = Field(max_length=8000)


class Content(Shape):
    uri: str
    mime_type: str | None
    text: str
