"""The field types that every part of a workflow document is made of."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from runtime.language.data import Json


class Part(BaseModel):
    """A part of a document: camelCase on paper, and unknown fields are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, alias_generator=to_camel, serialize_by_alias=True)


def _route_text(route: Json) -> Json:
    """YAML reads `route: true` as a boolean, but it means the route named "true"."""
    return str(route).lower() if isinstance(route, int) else route


Value = Annotated[Any, Field(json_schema_extra={"x-value": True})]
JsonSchema = Annotated[dict[str, Any] | None, Field(json_schema_extra={"x-editor": "schema"})]
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^\w[\w.-]*$")]
RouteName = Annotated[
    str, Field(min_length=1, max_length=100), BeforeValidator(_route_text, json_schema_input_type=str | bool | int)
]
