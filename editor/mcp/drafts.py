"""Drafts and their problems, as a model reads them."""

from collections.abc import Sequence
from dataclasses import asdict

from jsonpointer import JsonPointer

from editor.mcp.bounding import present
from editor.mcp.declaring import Call
from editor.workflows.models import Workflow
from runtime.language.data import JsonObject
from runtime.language.problems import Problem

MOST_PROBLEMS = 30


def show_draft(call: Call, workflow: Workflow, problems: Sequence[Problem]) -> JsonObject:
    facts = {"name": workflow.name, "revision": workflow.revision, "link": call.link("workflows", workflow.name)}
    return facts | show_problems(problems)


def show_problems(problems: Sequence[Problem | JsonObject]) -> JsonObject:
    """Errors first."""
    found = [asdict(each) if isinstance(each, Problem) else each for each in problems]
    found.sort(key=lambda problem: problem["severity"] != "error")
    return {
        "valid": not found or found[0]["severity"] != "error",
        "problems": list(map(_shown, found[:MOST_PROBLEMS])),
        **present({"moreProblems": len(found[MOST_PROBLEMS:]) or None}),
    }


def _shown(problem: JsonObject) -> JsonObject:
    fields = {key: problem[key] for key in ("code", "severity", "node", "line", "message", "fix")}
    place = {"path": JsonPointer.from_parts(problem["path"]).path}
    return present(fields | place | {"repair": next(iter(problem["repairs"]), None)})
