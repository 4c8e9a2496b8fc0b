"""Answering a run's requests on the terminal."""

import getpass
import json

from rich.panel import Panel
from rich.prompt import Prompt

from editor.cli.local.terminal import errors, line, readable
from runtime.engine.answers import DECISIONS, InvalidAnswer, arguments_now
from runtime.language.data import Json, JsonObject
from runtime.language.schema_shapes import shape_of
from runtime.testing.memory import MemoryRun, OpenRequest

YES_OR_NO = {"yes": True, "no": False, "": None}


def ask_on_terminal(run: MemoryRun, request: OpenRequest) -> None:
    asked = request.asked
    arguments = arguments_now(asked, request.approvals)
    parts = [asked.get("details"), asked.get("tool"), arguments]
    body = "".join(f"\n\n{readable(part)}" for part in parts if part is not None)
    errors.print(
        Panel(line((asked["title"], "bold"), body), title=line(asked["kind"]), border_style="yellow"), soft_wrap=False
    )
    while True:
        try:
            return run.answer(request, _answer(asked), _name(request))
        except (InvalidAnswer, json.JSONDecodeError) as error:
            errors.print(line((str(error), "red")))


def _name(request: OpenRequest) -> str:
    return _ask("The next approver's name") if request.approvals else getpass.getuser()


def _answer(asked: JsonObject) -> JsonObject:
    if asked["kind"] == "input":
        return {"decision": "submit", "value": _fill_in(asked["schema"], "Answer")}
    may_edit = asked.get("arguments") is not None and "approve" in DECISIONS[asked["kind"]]
    decision = Prompt.ask("Decision", choices=[*DECISIONS[asked["kind"]], *["edit"] * may_edit], console=errors)
    if decision == "edit":
        return {"decision": "approve", "arguments": json.loads(_ask("Approve with these arguments, as JSON"))}
    if decision == "done":
        return {"decision": decision, "value": json.loads(_ask("The call's output, as JSON") or "null")}
    return {"decision": decision}


def _fill_in(schema: Json, name: str) -> Json:
    """Field by field. One that is left empty is left out, so that its default applies."""
    schema = schema if isinstance(schema, dict) else {}
    if "properties" not in schema:
        return _one_field(schema, schema.get("title", name))
    fields = {key: _fill_in(field, key) for key, field in schema["properties"].items()}
    required = schema.get("required", ())
    return {key: value for key, value in fields.items() if value not in ("", None) and (value != {} or key in required)}


def _one_field(schema: JsonObject, title: str) -> Json:
    shape = shape_of(schema)
    kinds = shape.kinds - {"null"}
    choices = " / ".join(map(readable, shape.values))
    if kinds == {"string"}:
        return _ask(f"{title} ({choices})" if choices else title)
    if kinds == {"boolean"}:
        return YES_OR_NO[Prompt.ask(line(title), choices=["yes", "no"], default="", show_default=False, console=errors)]
    while True:
        try:
            return json.loads(
                _ask(f"{title} ({choices or ('a number' if kinds == {'number'} else 'as JSON')})") or "null"
            )
        except json.JSONDecodeError:
            errors.print('Write a number, "text" in quotes, [a list] or {a map}, or leave it empty.', style="red")


def _ask(question: str) -> str:
    return Prompt.ask(line(question), console=errors)
