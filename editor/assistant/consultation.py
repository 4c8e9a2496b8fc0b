"""One message's exchange with the model: it looks things up, patches and repairs, a bounded number of times."""

from uuid import UUID

from editor.accounts.actors import Actor
from editor.assistant.briefing import callables, problem_list
from editor.assistant.candidate import Candidate
from editor.assistant.evidence import run_report
from editor.assistant.instructions import FUNCTIONS
from editor.authoring.guide import guide
from editor.db.calls import in_database
from editor.rest.problems import Refusal
from editor.workflows.models import Workflow
from runtime.engine.conversation import add_usage, no_usage
from runtime.language.data import JsonObject
from runtime.language.schemas import schema_for
from runtime.ports import Message, ModelError, ModelRequest, Models, ToolCall

MOST_PATCHES = 4
MOST_MODEL_CALLS = 10
MOST_CALLS_IN_A_REPLY = 8
MOST_OPERATIONS = 200

_SCHEMAS = {function.name: function.input_schema for function in FUNCTIONS}


class Consultation:
    def __init__(self, actor: Actor, workflow: Workflow, candidate: Candidate, run_id: UUID | None) -> None:
        self._actor, self._workflow, self._run_id = actor, workflow, run_id
        self.candidate = candidate
        self.reply = ""
        self.patches = 0
        self.has_patched = False
        self.usage = no_usage()

    async def hold(self, models: Models, request: ModelRequest) -> None:
        """Adds to the request's messages as it goes."""
        for _ in range(MOST_MODEL_CALLS):
            said = await self._ask(models, request)
            request.messages.append(said)
            if not (calls := said.get("toolCalls")):
                self.reply = "\n\n".join(filter(None, (self.reply, said["content"].strip())))
                return
            results = [await in_database(self._serve, call, place) for place, call in enumerate(calls)]
            request.messages.extend(results)
            if self.patches >= MOST_PATCHES or _is_settled(results):
                return

    async def _ask(self, models: Models, request: ModelRequest) -> Message:
        try:
            answer = await models.complete(request, lambda _: None)
        except ModelError as error:
            self.usage = add_usage(self.usage, error.usage)
            raise
        self.usage = add_usage(self.usage, answer.usage)
        return answer.message

    def _serve(self, call: ToolCall, place: int) -> Message:
        result: Message = {"role": "tool", "callId": call["id"], "name": call["name"], "content": ""}
        self.patches += call["name"] == "propose_patch"
        try:
            result["content"] = self._answer(call["name"], _checked_arguments(call, place))
        except Refusal as refusal:
            result["content"], result["isError"] = refusal.detail, True
        return result

    def _answer(self, function: str, arguments: JsonObject) -> str:
        match function:
            case "find_tools":
                return callables(self._actor, self.candidate.document, arguments["query"])
            case "read_guide":
                return guide(arguments["page"])
            case "read_run":
                return run_report(self._actor, self._workflow, self._run_id)
        return self._patch(arguments["patch"], arguments["summary"])

    def _patch(self, patch: list[JsonObject], summary: str) -> str:
        if len(patch) > MOST_OPERATIONS:
            raise _mistake(f"A patch has at most {MOST_OPERATIONS} operations. Replace whole lists instead.")
        self.candidate.apply(patch)
        self.reply, self.has_patched = summary.strip(), True
        if self.candidate.has_errors:
            problems = problem_list(self.candidate.problems)
            raise _mistake(f"The patch was applied. Now repair the errors in its result:\n{problems}")
        return "The patch was applied, and the checker finds no error."


def _checked_arguments(call: ToolCall, place: int) -> JsonObject:
    if place >= MOST_CALLS_IN_A_REPLY:
        raise _mistake(f"Make at most {MOST_CALLS_IN_A_REPLY} calls at once.")
    if call["name"] not in _SCHEMAS:
        raise _mistake(f"There is no such function. A workflow's tools cannot be called here. Use {list(_SCHEMAS)}.")
    if fault := schema_for(_SCHEMAS[call["name"]]).error(call["arguments"]):
        raise _mistake(f"The arguments do not fit, so nothing was done: {fault}")
    return dict(call["arguments"])


def _is_settled(results: list[Message]) -> bool:
    has_proposed = any(result["name"] == "propose_patch" for result in results)
    return has_proposed and not any(result.get("isError") for result in results)


def _mistake(detail: str) -> Refusal:
    return Refusal(422, "model", detail)
