"""Bases for what the API takes and gives: snake_case in Python, camelCase on the wire."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
"""For a text column: PostgreSQL refuses NUL."""


class In(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")


class Out(BaseModel):
    """Needs a `Router(by_alias=True)`."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        from_attributes=True,
        json_schema_serialization_defaults_required=True,
    )
