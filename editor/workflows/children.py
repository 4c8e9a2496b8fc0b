"""The workflows that a document calls."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Literal

from editor.workflows.lookups import live_workflows, published_versions
from editor.workflows.outline import Call, calls_of, without_pins
from runtime.language.data import JsonObject
from runtime.language.document import Workflow
from runtime.language.loader import to_workflow
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.playbooks.outline import not_a_workflow


class Children:
    """Each child is its latest published version, or with `or_drafts` its draft if it has none."""

    def __init__(self, workspace_id: int, parent: JsonObject, *, or_drafts: bool) -> None:
        self._workflows = live_workflows(workspace_id).filter(kind="workflow")
        self._playbooks = live_workflows(workspace_id).filter(kind="playbook")
        self._parent = parent
        self._or_drafts = or_drafts
        self.documents: dict[str, JsonObject] = {}
        """By name, at any depth."""
        self.first_calls: dict[str, Call] = {}
        """For each of them, the parent's own call that leads to it."""
        self._missing: list[tuple[str, Call]] = []
        self._gather()

    def missing(self, severity: Literal["error", "warning"]) -> list[Problem]:
        return [self._describe_missing(name, call, severity) for name, call in self._missing]

    def parsed(self) -> Mapping[str, Workflow]:
        """Those that are well formed."""
        return dict(self._parse_each())

    def _gather(self) -> None:
        waiting = [(call, call) for call in calls_of(self._parent)]
        for call, first in waiting:
            if call.workflow in self.documents:
                continue
            if (document := self._find(call.workflow)) is not None:
                self.documents[call.workflow], self.first_calls[call.workflow] = document, first
                waiting += [(further, first) for further in calls_of(document)]
            elif call.required:
                self._missing.append((call.workflow, first))

    def _find(self, name: str) -> JsonObject | None:
        if name == self._parent["name"]:
            return without_pins(self._parent)
        # PostgreSQL would refuse to look for a name with a NUL in it.
        workflow = self._workflows.defer("document").filter(name=name).first() if name.isprintable() else None
        if workflow is None:
            return None
        published: JsonObject | None = published_versions(workflow).values_list("document", flat=True).first()
        return published or (without_pins(workflow.document) if self._or_drafts else None)

    def _parse_each(self) -> Iterator[tuple[str, Workflow]]:
        for name, document in self.documents.items():
            with suppress(InvalidWorkflow):
                yield name, to_workflow(document)

    def _describe_missing(self, name: str, call: Call, severity: Literal["error", "warning"]) -> Problem:
        if name.isprintable() and self._playbooks.filter(name=name).exists():
            return replace(not_a_workflow(name, "called by a workflow"), node=call.node, path=call.path)
        names = list(self._workflows.values_list("name", flat=True))
        if name in names:
            cause, fix = "has no published version", f'Publish "{name}" first.'
        else:
            close = get_close_matches(name, names, n=1)
            cause = "is not in this workspace"
            fix = f'Did you mean "{close[0]}"?' if close else f'Create "{name}", or name another workflow.'
        through = "" if name == call.workflow else f', which is called by way of "{call.workflow}",'
        message = f'The workflow "{name}"{through} {cause}.'
        return Problem(
            code="unknown-workflow", severity=severity, message=message, fix=fix, node=call.node, path=call.path
        )
