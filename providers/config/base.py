"""What every entry of the configuration has in common."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel


def _web_address(url: str) -> str:
    if not url.lower().startswith(("http://", "https://", "${")):
        raise ValueError("must start with http:// or https://")
    return url


Url = Annotated[str, AfterValidator(_web_address)]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=100)]
PublicOnly = Annotated[
    bool,
    Field(
        title="Public addresses only",
        description="Keeps it out of the server's private networks. Only an operator can turn this off.",
    ),
]


class Entry(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        hide_input_in_errors=True,
        defer_build=True,
    )

    secret_fields: ClassVar[tuple[str, ...]] = ()
    """Fields whose text, or every value of whose map, is to be encrypted and hidden."""

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: object) -> object:
        """`policies:` with all of its lines commented out is null in YAML."""
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given
