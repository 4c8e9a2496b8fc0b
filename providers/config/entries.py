"""What an operator configures. The files and the admin site hold the same entries."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator
from pydantic.alias_generators import to_camel

from runtime.ports import Policy

STD = "std"
WORKFLOW = "workflow"


def _web_address(url: str) -> str:
    if not url.lower().startswith(("http://", "https://", "${")):
        raise ValueError("must start with http:// or https://")
    return url


Url = Annotated[str, AfterValidator(_web_address)]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=100)]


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


class ProviderSettings(Entry):
    api_key: str | None = None
    base_url: Url = "https://api.openai.com/v1"
    headers: dict[str, str] = Field(default_factory=dict)

    secret_fields = ("api_key", "headers")


class ProviderConfig(Entry):
    type: Literal["openai-compatible"] = "openai-compatible"
    config: ProviderSettings = Field(default_factory=ProviderSettings)


class Price(Entry):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ModelOptions(Entry):
    model: Text
    temperature: float | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, gt=0)
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None = None
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    price: Price | None = None
    reply_format: Literal["auto", "json-schema", "prompt"] = "auto"


class ModelConfig(Entry):
    provider: Name
    config: ModelOptions
    fallback: Name | None = None


class McpHttp(Entry):
    type: Literal["mcp-streamable-http"]
    endpoint_url: Url
    auth_token: str | None = None
    headers: dict[str, str] = Field(default_factory=dict)

    secret_fields = ("auth_token", "headers")


class McpStdio(Entry):
    type: Literal["mcp-stdio"]
    command: Text
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    cwd: str = "."

    secret_fields = ("env",)


class PythonModule(Entry):
    type: Literal["python"]
    path: str = "."
    module: Text
    registry: Text = "registry"


class ToolsetConfig(Entry):
    label: str = ""
    enabled: bool = True
    provider: McpHttp | McpStdio | PythonModule | None = Field(None, discriminator="type")
    """None only for `std`, whose entry sets policies and approvers."""
    policies: dict[str, Policy] = Field(default_factory=dict)
    reads: tuple[str, ...] = ()
    idempotent: tuple[str, ...] = ()
    approvers: tuple[str, ...] = ()

    @property
    def runs_local_code(self) -> bool:
        """Only the server's operator may configure such a toolset."""
        return isinstance(self.provider, McpStdio | PythonModule)


class CredentialConfig(Entry):
    """What an `http` node's `auth` names. It is sent only to `hosts`."""

    type: Literal["bearer", "basic", "header"]
    hosts: tuple[Text, ...] = Field(min_length=1)
    token: Text | None = None
    username: Text | None = None
    password: str | None = None
    header: Text | None = None
    value: Text | None = None

    secret_fields = ("token", "password", "value")

    @model_validator(mode="after")
    def _has_the_fields_of_its_type(self) -> Self:
        needs = {"bearer": ["token"], "basic": ["username", "password"], "header": ["header", "value"]}[self.type]
        given = {name for name, value in self if value is not None} - {"type", "hosts"}
        if given != set(needs):
            raise ValueError(f"a {self.type} credential takes hosts, {' and '.join(needs)}, and nothing else")
        if any("/" in host for host in self.hosts):
            raise ValueError("hosts are written as host or host:port, without a scheme or path")
        return self


class Config(Entry):
    providers: dict[Name, ProviderConfig] = Field(default_factory=dict)
    models: dict[Name, ModelConfig] = Field(default_factory=dict)
    toolsets: dict[Name, ToolsetConfig] = Field(default_factory=dict)
    credentials: dict[Name, CredentialConfig] = Field(default_factory=dict)

    @field_validator("toolsets")
    @classmethod
    def _fit_their_names(cls, toolsets: dict[str, ToolsetConfig]) -> dict[str, ToolsetConfig]:
        for name, toolset in toolsets.items():
            if name == WORKFLOW:
                raise ValueError(f'the name "{WORKFLOW}" is kept for workflows used as tools; choose another')
            if name == STD and toolset.provider is not None:
                raise ValueError(f'"{STD}" is built in and takes no provider')
            if name != STD and toolset.provider is None:
                raise ValueError(f'"{name}" needs a provider, such as {{type: mcp-streamable-http, endpointUrl: URL}}')
        return toolsets

    def over(self, base: "Config") -> "Config":
        """These entries, and those of `base` that they do not replace."""
        return Config(**{section: getattr(base, section) | entries for section, entries in self})

    def dangling_references(self) -> list[str]:
        """Not a load error, because the missing entry may be stored on the server or come from the environment."""
        missing = []
        for role, model in self.models.items():
            if model.provider not in self.providers:
                missing.append((role, f'provider "{model.provider}"'))
            if model.fallback and model.fallback not in self.models:
                missing.append((role, f'fallback role "{model.fallback}"'))
        return [f'The model role "{role}" names the {entry}, which is not configured.' for role, entry in missing]
