"""Reading what a walker says of a step."""

from editor.playbooks.shapes import StepReportIn
from editor.rest.problems import Refusal
from runtime.engine.state import Event
from runtime.language.data import Json, JsonObject, same_json
from runtime.language.plain import ValueFault, as_text, copy_json

LONGEST_RESULT = 200_000
_ROUTES = {None: "next", True: "true", False: "false"}


def kept(field: str, value: Json) -> Json:
    try:
        value = copy_json(value)
    except ValueFault as fault:
        raise Refusal(422, "invalid-input", f"`{field}` cannot be kept: {fault}") from fault
    if len(as_text(value)) > LONGEST_RESULT:
        raise Refusal(413, "too-large", f"`{field}` is over {LONGEST_RESULT:,} characters. Send a summary or a link.")
    return value


def route_of(report: StepReportIn, step: JsonObject) -> str:
    if step["type"] == "conditional" and report.branch is None:
        raise Refusal(422, "invalid-report", f'"{step["id"]}" is a conditional. Give `branch` as true or false.')
    if step["type"] != "conditional" and report.branch is not None:
        raise Refusal(422, "invalid-report", f'"{step["id"]}" is a {step["type"]} step. Leave `branch` out.')
    return _ROUTES[report.branch]


def repeats(report: StepReportIn, closing: Event) -> bool:
    """Whether `closing` is what this very report left in the journal."""
    if report.error:
        is_alike = closing["type"] == "step.failed" and closing["error"]["message"] == report.error
    else:
        is_alike = closing.get("route") == _ROUTES[report.branch]
    return is_alike and same_json(closing["output"], report.result)
