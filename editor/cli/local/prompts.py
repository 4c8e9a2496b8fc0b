"""Answering a run's requests on the terminal."""

import getpass
import json

from rich.panel import Panel
from rich.prompt import Prompt

from editor.cli.local.terminal import errors, line, readable
from runtime.engine.answers import DECISIONS, InvalidAnswer, arguments_now
from runtime.language.data import Json, JsonObject
from runtime.testing.memory import MemoryRun, OpenRequest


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
    if "properties" in schema:
        fields = {key: _fill_in(field, key) for key, field in schema["properties"].items()}
        return {key: value for key, value in fields.items() if value not in ("", None)}
    is_text = schema.get("type") == "string" or all(isinstance(each, str) for each in schema.get("enum", [0]))
    hint = " / ".join(map(readable, schema.get("enum", []))) or (
        "" if is_text else f"{schema.get('type', 'any')}, as JSON"
    )
    text = _ask(f"{schema.get('title', name)}{f' ({hint})' if hint else ''}")
    return text if is_text else json.loads(text or "null")


def _ask(question: str) -> str:
    return Prompt.ask(line(question), console=errors)
