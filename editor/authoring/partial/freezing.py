"""Storing a derived document as a version, for one run."""

from editor.authoring.partial.excerpt import Excerpt
from editor.authoring.reading import Reading
from editor.versions.grants import grants_of
from editor.workflows.checking import invalid_workflow, problems_in_family
from editor.workflows.children import Children
from editor.workflows.models import Version
from runtime.language.loader import content_hash, to_workflow
from runtime.language.problems import InvalidWorkflow, Problem

_ABOUT_WHAT_FOLLOWS = ("unconnected-route", "multiple-ends", "no-exit")


def freeze(reading: Reading, part: Excerpt) -> Version:
    """Refuses for an error in what may run. The rest of the draft may be unfinished."""
    workflow = reading.workflow
    problems = problems_in_family(workflow.workspace_id, reading.document, reading.children)
    if errors := [problem for problem in problems if problem.severity == "error" and _concerns(problem, part)]:
        raise invalid_workflow(errors)
    try:
        to_workflow(part.document | {"pins": part.pins})
    except InvalidWorkflow as refusal:
        raise invalid_workflow(refusal.problems) from refusal
    called = Children(workflow.workspace_id, part.document, or_drafts=True).documents
    children = {name: reading.children.documents[name] for name in reading.children.parsed() if name in called}
    digest = content_hash({**part.document, "children": children})
    return workflow.versions.filter(number=None, hash=digest).first() or Version.objects.create(
        workspace_id=workflow.workspace_id,
        workflow=workflow,
        document=part.document,
        children=children,
        hash=digest,
        grants=grants_of(map(to_workflow, [part.document, *children.values()])),
    )


def _concerns(problem: Problem, part: Excerpt) -> bool:
    if problem.node is None:
        return problem.path[:1] not in (("nodes",), ("connections",), ("pins",))
    return problem.node in part.live and problem.code not in _ABOUT_WHAT_FOLLOWS
