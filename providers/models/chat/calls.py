"""Tool calls from their fragments, where indexes and ids may be missing, shared or changing."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic_ai import messages as ai

from providers.models.chat.chunks import joined
from runtime.language.data import Json, JsonObject


@dataclass(slots=True, eq=False)
class _Call:
    index: Json
    id: str = ""
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    extra_content: Json = None

    @property
    def arguments(self) -> str:
        """The pieces in a row, unless that is no JSON and one of the known ways of repeating them explains why."""
        whole = joined(self.pieces)
        if _object(whole) is not None or not self.pieces:
            return whole
        # A {} ahead of the real thing, or after it.
        for trimmed in (whole.removeprefix("{}"), whole.removesuffix("{}")):
            if _object(trimmed) is not None:
                return trimmed
        *earlier, last = self.pieces
        is_cumulative = all(map(last.startswith, earlier))
        is_restated = _object(last) is not None and _object("".join(earlier)) == _object(last)
        return last if is_cumulative or is_restated else whole


class Calls:
    def __init__(self, offered: Collection[str]) -> None:
        self._offered = offered
        self._calls: list[_Call] = []

    def take(self, fragment: JsonObject) -> None:
        function = fragment.get("function") or fragment
        given = function.get("arguments")
        piece = given if isinstance(given, str) else "" if given is None else json.dumps(given)
        index, call_id, name = fragment.get("index"), str(fragment.get("id") or ""), function.get("name") or ""
        call = self._named(index, call_id, name, piece) if name else self._nameless(index, call_id, piece)
        if call is None:
            self._calls.append(call := _Call(index))
        call.id = call.id or call_id
        call.name = name if name.startswith(call.name) else call.name + name
        call.extra_content = fragment.get("extra_content") or call.extra_content
        call.pieces += [piece] if piece else []

    def _at(self, index: Json) -> list[_Call]:
        return [call for call in self._calls if index is None or call.index == index]

    def _nameless(self, index: Json, call_id: str, piece: str) -> _Call | None:
        """The call that a fragment belongs to, or None if it starts one."""
        same_id = [call for call in self._calls if call_id and call.id == call_id]
        likely = [call for call in same_id if call.index == index] or same_id or self._at(index)
        # Some servers number each fragment anew, and some send a call's id ahead of its name.
        return next(reversed(likely or (self._calls if piece and not call_id else [])), None)

    def _named(self, index: Json, call_id: str, name: str, piece: str) -> _Call | None:
        in_place = self._at(index)
        if not in_place:
            return None
        call = next((call for call in reversed(in_place) if call_id and call.id == call_id), in_place[-1])
        if call.name == name and piece and not piece.lstrip().startswith("{") and call.pieces:
            return call
        if call_id and call.id and call_id != call.id:
            return None
        if call.name != name:
            is_a_piece_of_the_name = not call.pieces and (name.startswith(call.name) or name not in self._offered)
            return call if is_a_piece_of_the_name else None
        if not (so_far := _object(call.arguments)):
            return call
        is_repeated = _object(piece) == so_far and (call_id or index is not None)
        return call if is_repeated or (call_id and not piece) else None

    def parts(self) -> list[ai.ToolCallPart]:
        return [
            ai.ToolCallPart(
                call.name,
                call.arguments,
                call.id,
                provider_details={"extra_content": call.extra_content} if call.extra_content else None,
            )
            for call in self._calls
            if call.name or call.pieces
        ]


def _object(text: str) -> JsonObject | None:
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(text), dict):
            return parsed
    return None
