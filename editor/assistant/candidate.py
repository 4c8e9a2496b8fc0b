"""The document that a model is patching. It lives only for one request."""

from contextlib import suppress
from copy import deepcopy

from jsonpointer import JsonPointer, JsonPointerException

from editor.accounts.actors import Actor
from editor.assistant.briefing import usable_tools
from editor.assistant.shapes import ProposalOut
from editor.rest.problems import Refusal
from editor.versions.diffing import difference
from editor.workflows.checking import draft_problems
from editor.workflows.models import Workflow
from editor.workflows.outline import nodes_of, permitted_tools
from editor.workflows.patching import patched
from runtime.language.calls import field_of
from runtime.language.data import Json, JsonObject, same_json
from runtime.language.loader import UNHASHED
from runtime.language.problems import Problem
from runtime.language.wording import suggest


class Candidate:
    """Positions and pins are the person's own: the model neither sees nor changes them."""

    def __init__(self, actor: Actor, workflow: Workflow, start: JsonObject) -> None:
        self._actor, self._workflow = actor, workflow
        self._take(start)

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def apply(self, patch: list[JsonObject]) -> None:
        """All of it, or else it refuses and nothing changes."""
        document: Json = deepcopy(self.document)
        for index, operation in enumerate(patch):
            pointers = {key: _by_index(document, operation[key]) for key in ("path", "from") if key in operation}
            try:
                document = patched(document, [operation | pointers])
            except Refusal as refusal:
                refusal.detail = refusal.detail.replace("patch[0]", f"patch[{index}]")
                raise
        self._take(document)

    def proposal(self, rounds: int) -> ProposalOut | None:
        before = self._workflow.document
        after = self._with_own_parts(before)
        # Whole fields, since the indexes in a finer patch are no easier to read, and `difference` is there for that.
        patch = [{"op": "remove", "path": _pointer(key)} for key in before if key not in after] + [
            {"op": "add", "path": _pointer(key), "value": value}
            for key, value in after.items()
            if key not in before or not same_json(before[key], value)
        ]
        if not patch:
            return None
        changes = difference(before, after, ("draft", "proposal"))
        permits = sorted(_reach(after) - _reach(before))
        found = {"patch": patch, "difference": changes, "problems": self.problems, "permits": permits, "rounds": rounds}
        return ProposalOut.model_validate(
            {"revision": self._workflow.revision, "before": before, "after": after} | found
        )

    def _take(self, document: Json) -> None:
        name = self._workflow.name
        if not isinstance(document, dict) or document.get("name") != name or document.get("kind") == "playbook":
            raise Refusal(422, "name-fixed", f'The document must stay a workflow whose `name` is "{name}".')
        self.document = {key: value for key, value in document.items() if key not in UNHASHED}
        self.problems = [*draft_problems(self._actor.workspace_id, self.document), *self._invented_tools()]

    def _invented_tools(self) -> list[Problem]:
        """The checker lets these pass, since a deployment may bind their toolset to another."""
        tools, earlier = usable_tools(self._actor), permitted_tools(self._workflow.document)
        return [
            Problem(
                code="unknown-tool",
                message=f'There is no tool "{name}" that may be used here.',
                fix=suggest(name, tools, "Use another tool, or have an admin add this one."),
                path=("permissions", "tools", index, "tool"),
            )
            for index, name in enumerate(permitted_tools(self.document))
            if name and name not in tools and name not in earlier and not name.startswith("workflow/")
        ]

    def _with_own_parts(self, before: JsonObject) -> JsonObject:
        gone = _ids(before) - _ids(self.document)
        own = {key: _without(before[key], gone) for key in UNHASHED if key in before}
        return self.document | own


def _by_index(document: Json, pointer: Json) -> Json:
    """Models miscount, so they may name a list's item by its id."""
    with suppress(JsonPointerException):
        steps, here = [], document
        for step in JsonPointer(pointer).parts:
            if isinstance(here, list):
                ids = [field_of(item, "id", str) for item in here]
                step = str(ids.index(step)) if step in ids and not step.isdecimal() else step
                here = dict(zip(map(str, range(len(here))), here, strict=True))
            here = here.get(step) if isinstance(here, dict) else None
            steps.append(step)
        return _pointer(*steps)
    return pointer


def _pointer(*steps: str) -> str:
    return str(JsonPointer.from_parts(steps).path)


def _ids(document: JsonObject) -> set[str]:
    return {field_of(node, "id", str) for _, node in nodes_of(document)}


def _without(by_node: Json, gone: set[str]) -> Json:
    return {key: value for key, value in by_node.items() if key not in gone} if isinstance(by_node, dict) else by_node


def _reach(document: JsonObject) -> set[str]:
    places = (place for key in ("hosts", "resources") for place in field_of(document.get("permissions"), key, list))
    return {*permitted_tools(document), *map(str, places)} - {""}
