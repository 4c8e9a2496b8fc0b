"""Which answers a request takes, and when enough people have given one."""

from runtime.errors import StepError
from runtime.language.data import JsonObject, same_json
from runtime.language.schemas import schema_for
from runtime.language.values import plain

DECISIONS = {
    "approval": ("approve", "decline"),
    "consent": ("approve", "decline"),
    "budget": ("approve", "decline"),
    "input": ("submit",),
    "notice": ("submit",),
    "in-doubt": ("retry", "done", "fail"),
}


class InvalidAnswer(ValueError):
    pass


def accept_answer(request: JsonObject, given: JsonObject, by: str, names: list[str]) -> JsonObject:
    """The answer as the journal keeps it. `names` are all that the person goes by: their own, and their roles'."""
    kind, decision = request["kind"], given.get("decision")
    if decision not in DECISIONS[kind]:
        choices = " or ".join(f'"{each}"' for each in DECISIONS[kind])
        raise InvalidAnswer(f'A request of kind {kind} takes the decision {choices}, not "{decision}".')
    try:
        given = plain(given)
    except StepError as error:
        raise InvalidAnswer(error.message) from None
    answer = {"decision": decision, "by": by, "names": names, "comment": given.get("comment")}
    if kind == "input":
        answer["value"] = schema_for(request["schema"]).with_defaults(given.get("value"))
        _require(request, answer["value"], "value")
    elif decision == "done":
        answer["value"] = given.get("value")
    elif decision == "approve" and given.get("arguments") is not None:
        if not isinstance(given["arguments"], dict):
            raise InvalidAnswer("The arguments must be an object.")
        if not (takes_edits(request) or same_json(given["arguments"], request.get("arguments") or {})):
            raise InvalidAnswer("This request has no arguments that can be edited. Approve or decline it as it is.")
        answer["arguments"] = given["arguments"]
        _require(request, answer["arguments"], "arguments")
    return answer


def takes_edits(request: JsonObject) -> bool:
    """Consent for an `http` node names "METHOD URL" in place of a tool, and sends exactly what the node computed."""
    is_http = " " in (request.get("tool") or "").partition("/")[0]
    return request["kind"] in ("approval", "consent") and not is_http


def _require(request: JsonObject, value: JsonObject, field: str) -> None:
    if request.get("schema") and (mistake := schema_for(request["schema"]).error(value)):
        raise InvalidAnswer(f'"{field}" is not valid: {mistake}')


def arguments_now(request: JsonObject, approvals: list[JsonObject]) -> JsonObject | None:
    """The request's arguments, as the last approver left them."""
    arguments: JsonObject | None = approvals[-1]["arguments"] if approvals else request.get("arguments")
    return arguments


def tally(
    request: JsonObject, approvals: list[JsonObject], answer: JsonObject
) -> tuple[list[JsonObject], JsonObject | None]:
    """The approvals that now stand, and the final answer if there is one. Editing the arguments resets the count."""
    quorum = request.get("quorum", 1)
    if quorum == 1 or answer["decision"] != "approve":
        return approvals, answer
    standing = arguments_now(request, approvals)
    answer = {"arguments": standing} | answer
    kept = (
        [each for each in approvals if each["by"] != answer["by"]] if same_json(answer["arguments"], standing) else []
    )
    approvals = [*kept, answer]
    if len(approvals) < quorum:
        return approvals, None
    names = list(dict.fromkeys(name for each in approvals for name in each["names"]))
    return approvals, answer | {"names": names, "approvers": [each["by"] for each in approvals]}
