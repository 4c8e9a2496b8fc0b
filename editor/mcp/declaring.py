"""How an MCP tool is declared. Nothing here knows the SDK."""

from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from inspect import getdoc, iscoroutinefunction
from typing import Any, TypeVar, get_type_hints

from channels.db import database_sync_to_async
from pydantic import ValidationError

from editor.accounts.actors import Actor
from editor.mcp.schemas import merged_schema
from editor.rest.problems import Refusal
from editor.rest.shapes import In
from runtime.language.data import JsonObject
from runtime.language.wording import choose_from, dotted

Handler = TypeVar("Handler", bound=Callable[..., Any])

# Not `in_database`'s threads: checking and publishing may take seconds, and runs need those.
_threads = ThreadPoolExecutor(max_workers=4, thread_name_prefix="mcp")


@dataclass(frozen=True, slots=True)
class Call:
    """Who is calling, and what their client can do."""

    actor: Actor
    address: str
    progress: Callable[[str], Awaitable[None]] | None = None
    opens_links: bool = False

    def link(self, *segments: object) -> str:
        """To a page, for the agent to hand to a person."""
        return "/".join([self.address, *map(str, segments)])


@dataclass(frozen=True, slots=True)
class Invitation:
    """In place of a result: asks the client to open a page for its user, and then to call again with `state`."""

    message: str
    url: str
    state: str


Reply = JsonObject | str | Invitation


@dataclass(frozen=True, slots=True)
class Action:
    handler: Callable[..., Any]
    shape: type[In]

    @property
    def usage(self) -> str:
        fields = sorted(self.shape.model_fields.values(), key=lambda each: not each.is_required())
        return ", ".join(f"{each.alias}{'' if each.is_required() else '?'}" for each in fields)


@dataclass(slots=True)
class Tool:
    """One function, or several that the argument `action` chooses among."""

    name: str
    title: str
    summary: str
    only_reads: bool = False
    for_callers: bool = False
    """A token that only runs deployments has it too."""
    actions: dict[str | None, Action] = field(default_factory=dict)

    def action(self, name: str | None = None) -> Callable[[Handler], Handler]:
        """For a function of `(call, given)`. Models read its docstring. One that is not async may use the ORM."""

        def declare(handler: Handler) -> Handler:
            self.actions[name] = Action(handler, get_type_hints(handler)["given"])
            return handler

        return declare

    @property
    def description(self) -> str:
        lines = (
            f"- {name}({action.usage}): {' '.join((getdoc(action.handler) or '').split())}"
            for name, action in self.actions.items()
            if name
        )
        return "\n".join([self.summary, *lines])

    @property
    def input_schema(self) -> JsonObject:
        return merged_schema({name: action.shape for name, action in self.actions.items()})

    async def perform(self, call: Call, arguments: JsonObject) -> Reply:
        # Some models must fill in every field of a schema, and give null for those they do not mean.
        given = {key: value for key, value in arguments.items() if value is not None}
        name = None if None in self.actions else str(given.pop("action", ""))
        if (action := self.actions.get(name)) is None:
            fix = choose_from(name or "", filter(None, self.actions))
            raise Refusal(422, "invalid-request", f"`action` is missing or unknown. {fix}")
        shaped = _shaped(name or self.name, action, given)
        handler = action.handler if iscoroutinefunction(action.handler) else in_thread(action.handler)
        reply: Reply = await handler(call, shaped)
        return reply


def in_thread(function: Callable[..., Any]) -> Any:
    return database_sync_to_async(function, thread_sensitive=False, executor=_threads)


def _shaped(name: str, action: Action, given: JsonObject) -> In:
    try:
        return action.shape.model_validate(given)
    except ValidationError as error:
        causes = " ".join(f"{dotted(found['loc'])}: {found['msg']}." for found in error.errors()[:10])
        raise Refusal(422, "invalid-request", f"{causes} Call it as {name}({action.usage}).") from error
