"""The work that a step hands off, and how each kind is sent through the ports."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

from runtime.language.data import Json, JsonObject
from runtime.ports import Effect, HttpRequest, ModelRequest, Outside, ToolContext
from runtime.sandbox import run_code

OnText = Callable[[str], None]


class Job:
    kind: ClassVar[str]
    default_seconds: ClassVar[float] = 60
    leaves_the_process: ClassVar[bool] = True

    @property
    def effect(self) -> Effect:
        return "read"

    def facts(self) -> JsonObject:
        """What `call.started` records."""
        return {}

    async def send(self, outside: Outside, on_text: OnText, seconds: float) -> JsonObject:
        """What `call.finished` records."""
        raise NotImplementedError


@dataclass(slots=True)
class CodeJob(Job):
    source: str
    input: Json

    kind = "code"
    default_seconds = 10
    leaves_the_process = False

    async def send(self, outside: Outside, on_text: OnText, seconds: float) -> JsonObject:
        return await self.run(seconds)

    async def run(self, seconds: float) -> JsonObject:
        return {"result": await run_code(self.source, self.input, seconds)}


@dataclass(slots=True)
class ModelJob(Job):
    request: ModelRequest

    kind = "model"
    default_seconds = 300

    def facts(self) -> JsonObject:
        return {"role": self.request.role, "tools": [tool.name for tool in self.request.tools]}

    async def send(self, outside: Outside, on_text: OnText, seconds: float) -> JsonObject:
        reply = await outside.models.complete(replace(self.request, seconds=seconds), on_text)
        return {"result": {"message": reply.message, "model": reply.model, **reply.facts}, "usage": reply.usage}


@dataclass(slots=True)
class ToolJob(Job):
    call: JsonObject
    caller: ToolContext

    kind = "tool"

    @property
    def effect(self) -> Effect:
        effect: Effect = self.call["effect"]
        return effect

    def facts(self) -> JsonObject:
        return self.call

    async def send(self, outside: Outside, on_text: OnText, seconds: float) -> JsonObject:
        result = await outside.tools.call(self.call["tool"], self.call["arguments"], self.caller)
        return {"result": {"output": result.output} | ({"outcome": result.outcome} if result.outcome else {})}


@dataclass(slots=True)
class HttpJob(Job):
    request: HttpRequest

    kind = "http"

    @property
    def effect(self) -> Effect:
        return "write" if self.request.idempotency_key else "read"

    def facts(self) -> JsonObject:
        return {"method": self.request.method, "url": self.request.url}

    async def send(self, outside: Outside, on_text: OnText, seconds: float) -> JsonObject:
        return {"result": {"output": await outside.http.send(self.request)}}


@dataclass(slots=True)
class Errand:
    """A job on its way, with the step and the `call.started` event that it belongs to."""

    job: Job
    step: int
    node: str
    call: int
    seconds: float
    is_agents_own: bool


@dataclass(frozen=True, slots=True)
class Lookup:
    """A step needs to know a tool before it can go on."""

    step: int
    tool: str


@dataclass(frozen=True, slots=True)
class Expiry:
    """A request is due. Only storage can say whether the time-out or an answer came first."""

    step: int
    request: int
