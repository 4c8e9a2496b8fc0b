"""Runs the checker with what the workspace knows of tools and other workflows."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial

from editor.connections.catalogue import known_tools
from editor.rest.problems import Refusal
from editor.workflows.children import Children
from editor.workflows.outline import outcomes_of, permitted_tools
from runtime.language.data import JsonObject
from runtime.language.problems import Path, Problem

LineOf = Callable[[Path], int | None]
Check = Callable[..., list[Problem]]


def draft_problems(workspace_id: int, document: JsonObject, line_of: LineOf | None = None) -> list[Problem]:
    children = Children(workspace_id, document, or_drafts=True)
    problems = _checker(workspace_id, children)(document, line_of=line_of)
    # Only a warning here, since the child may be the next thing that its author writes.
    return problems + children.missing("warning")


def called_outcomes(workspace_id: int, document: JsonObject) -> dict[str, list[str]]:
    """Of the tools that it may call, and of its children as `workflow/NAME`."""
    tools, children = known_tools(workspace_id), Children(workspace_id, document, or_drafts=True).documents
    of_tools = {name: list(tools[name].outcomes) for name in permitted_tools(document) if name in tools}
    return of_tools | {f"workflow/{name}": outcomes_of(child) for name, child in children.items()}


def runnable_children(workspace_id: int, document: JsonObject, *, or_drafts: bool) -> dict[str, JsonObject]:
    """The documents to pin beside this one. Refuses if it, or any of them, has an error."""
    children = Children(workspace_id, document, or_drafts=or_drafts)
    require_no_errors(problems_in_family(workspace_id, document, children))
    return children.documents


def require_no_errors(problems: list[Problem]) -> None:
    if _errors(problems):
        raise invalid_workflow(problems)


def problems_in_family(workspace_id: int, document: JsonObject, children: Children) -> list[Problem]:
    """What stands in the way of running it, in itself or in a workflow that it calls."""
    check = _checker(workspace_id, children)
    return [*check(document), *children.missing("error"), *_problems_in_children(document["name"], children, check)]


def invalid_workflow(problems: list[Problem]) -> Refusal:
    first, *others = _errors(problems)
    more = f" `problems` lists {len(others)} more." if others else ""
    return Refusal(422, "invalid-workflow", f"{first.message} {first.fix}{more}", problems=list(map(asdict, problems)))


def _checker(workspace_id: int, children: Children) -> Check:
    from runtime.checker import Catalogue, check

    return partial(check, catalogue=Catalogue(tools=known_tools(workspace_id), workflows=children.parsed()))


def _problems_in_children(parent: str, children: Children, check: Check) -> Iterator[Problem]:
    # Published children too: each was checked against the grandchildren of its day, which may have changed.
    for name, document in children.documents.items():
        if name != parent and (errors := _errors(check(document))):
            call = children.first_calls[name]
            message = f'The workflow "{name}", which this one calls, has an error: {errors[0].message}'
            fix = f'Mend "{name}", and publish it again if it has versions.'
            yield Problem(code="invalid-child", message=message, fix=fix, node=call.node, path=call.path)


def _errors(problems: list[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]
