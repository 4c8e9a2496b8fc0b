"""A workflow file and the sibling files that it calls, checked and ready to run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from runtime.engine.plan import Plan
from runtime.language.calls import calls_of
from runtime.language.document import Workflow
from runtime.language.loader import read_document, to_workflow
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.language.yaml_text import Parsed
from runtime.playbooks.outline import is_playbook, not_a_workflow
from runtime.ports import ToolInfo

SIBLING_ENDINGS = (".yaml", ".yml", ".json", "/flow.yaml")


@dataclass
class Source:
    path: Path
    parsed: Parsed | None
    """None if the text could not be read."""
    workflow: Workflow | None = None
    problems: list[Problem] = field(default_factory=list)

    def require_workflow(self, refused: str) -> "Source":
        """Gains a problem if it is a playbook."""
        if self.parsed and is_playbook(self.parsed.data):
            problem = not_a_workflow(str(self.parsed.data.get("name")), refused)
            self.problems.append(replace(problem, line=self.parsed.line_of(problem.path)))
        return self


def read_source(path: Path) -> Source:
    try:
        return source_from(path, read_document(path))
    except InvalidWorkflow as error:
        return Source(path, None, problems=error.problems)


def source_from(path: Path, parsed: Parsed) -> Source:
    with suppress(InvalidWorkflow):  # The checker reports the same problems, and more.
        return Source(path, parsed, to_workflow(parsed.data))
    return Source(path, parsed)


def find_sibling(of: Path, name: str) -> Path | None:
    folder = of.resolve().parent.parent if of.name == "flow.yaml" else of.resolve().parent
    found = next((file for ending in SIBLING_ENDINGS if (file := folder / f"{name}{ending}").is_file()), None)
    return found.parent if found and found.name == "flow.yaml" else found


@dataclass
class Family:
    """A workflow, and every workflow that it calls, directly or not."""

    root: Source
    children: dict[str, Source] = field(default_factory=dict)

    @classmethod
    def of(cls, root: Source, given: dict[str, Source] | None = None) -> "Family":
        """Children that are not `given` are looked for beside the file that calls them."""
        family = cls(root, dict(given or {}))
        callers = family.sources
        for caller in callers:
            for name in sorted(caller.workflow.child_names() if caller.workflow else ()):
                if name not in family.workflows.keys() | family.children and (path := find_sibling(caller.path, name)):
                    family.children[name] = read_source(path).require_workflow("called by a workflow")
                    callers.append(family.children[name])
        return family

    @property
    def sources(self) -> list[Source]:
        return [self.root, *self.children.values()]

    @property
    def workflows(self) -> dict[str, Workflow]:
        own = {self.root.workflow.name: self.root.workflow} if self.root.workflow else {}
        return own | {name: child.workflow for name, child in self.children.items() if child.workflow}

    def problems(self, tools: dict[str, ToolInfo]) -> Iterator[tuple[Source, Problem]]:
        from runtime.checker import Catalogue, check

        catalogue = Catalogue(tools=tools, workflows=self.workflows)
        for source in self.sources:
            found = (
                check(source.parsed.data, line_of=source.parsed.line_of, catalogue=catalogue) if source.parsed else []
            )
            yield from ((source, problem) for problem in (*source.problems, *found, *self._missing_in(source)))

    def _missing_in(self, source: Source) -> Iterator[Problem]:
        """Only a warning: the run may not get there, and a test may mock the call."""
        if source.parsed is None or source.workflow is None:
            return
        for call in calls_of(source.parsed.data):
            if call.required and call.workflow not in self.workflows.keys() | self.children:
                yield Problem(
                    code="unknown-workflow",
                    severity="warning",
                    message=f'There is no file for the workflow "{call.workflow}" beside this one.',
                    fix=f'Put "{call.workflow}.yaml" in the same folder, or correct the name.',
                    node=call.node,
                    path=call.path,
                    line=source.parsed.line_of(call.path),
                )

    def plan(self) -> Plan:
        """Only for a family with no errors."""
        assert self.root.workflow
        return Plan(self.root.workflow, {name: self.workflows[name] for name in self.children})
