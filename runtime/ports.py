"""The outside world as the engine sees it. Every call returns plain JSON or raises `CallError`.

Results arrive with secrets already redacted, because the journal stores them as they are.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NotRequired, Protocol, TypedDict

from runtime.errors import CallError
from runtime.language.data import Json, JsonObject

Policy = Literal["allow", "ask", "deny"]
Effect = Literal["read", "write", "idempotent"]


@dataclass(frozen=True, slots=True)
class ToolInfo:
    name: str
    """`toolset/tool`, with the toolset's configured name."""
    description: str = ""
    input_schema: JsonObject | None = None
    output_schema: JsonObject | None = None
    outcomes: tuple[str, ...] = ()
    policy: Policy = "ask"
    effect: Effect = "write"
    approvers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ToolContext:
    """What a tool may know about its caller. None of it comes from a model."""

    context: JsonObject
    idempotency_key: str
    run_id: str = ""
    resources: tuple[str, ...] = ()
    """The URI prefixes that the calling workflow may read."""
    bindings: Mapping[str, str] = field(default_factory=dict)
    """From the toolsets that the workflow names to configured ones."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    output: Json
    outcome: str | None = None


class Tools(Protocol):
    async def describe(self, name: str) -> ToolInfo | None:
        """None if there is no such toolset or tool. Quick after the first time."""

    async def call(self, name: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        """Sends once, and refuses a tool whose policy is `deny` by now. The engine cancels it at the deadline."""


class FileReference(TypedDict):
    """How a stored file travels through a run."""

    fileId: str
    """The SHA-256 of its content."""
    name: str
    mediaType: str
    size: int


class ToolCall(TypedDict):
    id: str
    name: str
    arguments: Json
    """An object, or the raw text if the model's arguments were not JSON."""


class Message(TypedDict):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    attachments: NotRequired[list[FileReference]]
    toolCalls: NotRequired[list[ToolCall]]
    callId: NotRequired[str]
    name: NotRequired[str]
    isError: NotRequired[bool]
    native: NotRequired[Json]
    """Whatever the provider must get back with this assistant message, such as reasoning."""


class Usage(TypedDict):
    inputTokens: int
    outputTokens: int
    usd: float


@dataclass(frozen=True, slots=True)
class OfferedTool:
    name: str
    """Already short, unique and valid for any provider."""
    description: str
    input_schema: JsonObject


@dataclass(frozen=True, slots=True)
class ModelRequest:
    role: str
    prompt: str | None
    messages: list[Message]
    tools: list[OfferedTool] = field(default_factory=list)
    reply_schema: JsonObject | None = None
    """Asks for the reply's content as JSON text. The engine validates it."""
    seconds: float = 300
    """Until the engine gives up, which retries and fallbacks must fit into."""


@dataclass(frozen=True, slots=True)
class ModelReply:
    message: Message
    usage: Usage
    model: str
    facts: JsonObject = field(default_factory=dict)
    """The `provider` and `role` that answered, and `estimated` if the provider counted no tokens."""


class ModelError(CallError):
    """A failed call may have cost something all the same."""

    def __init__(self, message: str, usage: Usage) -> None:
        super().__init__("model", message)
        self.usage = usage


class Models(Protocol):
    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply: ...


@dataclass(frozen=True, slots=True)
class HttpRequest:
    method: str
    url: str
    hosts: tuple[str, ...]
    """The workflow's granted hosts, which every redirect must stay within."""
    query: JsonObject = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    body: Json = None
    auth: str | None = None
    idempotency_key: str | None = None


class HttpResponse(TypedDict):
    status: int
    headers: dict[str, str]
    body: Json


class Http(Protocol):
    async def send(self, request: HttpRequest) -> HttpResponse:
        """Other than 2xx raises; 502 and 504, and a connection lost after sending, are in doubt."""


@dataclass(frozen=True, slots=True)
class Outside:
    tools: Tools
    models: Models
    http: Http
