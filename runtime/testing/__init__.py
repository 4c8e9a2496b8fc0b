"""Running workflows in memory, on virtual time, with mocks and scripted models."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from runtime.building import Flow
from runtime.files import Family, Source, read_source, source_from
from runtime.language.data import Json, JsonObject
from runtime.language.problems import InvalidWorkflow
from runtime.language.yaml_text import Parsed
from runtime.testing.cases import Case
from runtime.testing.playing import Played, play

__all__ = ["Played", "run"]


def run(workflow: Flow | JsonObject | Path | str, /, *, children: Iterable[Flow] = (), **case: Json) -> Played:
    """`case` is as in a test file: input, context, mocks, answers and signals. Raises `InvalidWorkflow` on an error."""
    family = Family.of(_source(workflow), {child.document["name"]: _source(child) for child in children})
    if errors := [problem for _, problem in family.problems({}) if problem.severity == "error"]:
        raise InvalidWorkflow(errors)
    return asyncio.run(play(family.plan(), Case.model_validate(case)))


def _source(workflow: Flow | JsonObject | Path | str) -> Source:
    if isinstance(workflow, Path | str):
        return read_source(Path(workflow))
    return source_from(Path("workflow"), Parsed(workflow.document if isinstance(workflow, Flow) else workflow))
