"""The tool with which agents write, read and walk playbooks."""

import json
from collections import defaultdict
from typing import Annotated
from uuid import UUID

from pydantic import Field

from editor.mcp.bounding import present
from editor.mcp.declaring import Call, Tool
from editor.mcp.drafts import show_draft
from editor.mcp.overview import brief
from editor.playbooks import walks
from editor.playbooks.shapes import StepReportIn, VersionChoice, WalkIn, WalkOut
from editor.rest.paging import paginate
from editor.rest.shapes import In, Text
from editor.runs.services import cancel_run
from editor.workflows import searching, services
from editor.workflows.checking import draft_problems
from editor.workflows.shapes import SearchIn
from runtime.language.data import JsonObject
from runtime.playbooks.outline import TARGET_FIELDS, links_of

playbook = Tool(
    "playbook",
    "Playbooks",
    "Step-by-step practices that you follow yourself: the server never executes their code. Read one with `get`, or "
    "`walk` it so that each step is recorded and shown live. Search, patch, publish and delete them with `workflow`.",
)

Name = Annotated[Text, Field(description="The playbook's name.")]
Description = Annotated[str, Field(description="Markdown: what it is for, and when to use it.")]
Steps = Annotated[
    list[JsonObject],
    Field(
        description='Each is {id, type, label} with type "text" (content), "code" (content, language) or "conditional" '
        "(condition). Steps chain in order. A conditional goes to the following step when true, and to the one after "
        'that when false. `next`, `onTrue` and `onFalse` name another step, or "$end".'
    ),
]


class CreateIn(In):
    name: Name
    title: str | None = None
    description: Description | None = None
    categories: list[str] | None = None
    steps: Steps


class UpdateIn(In):
    name: Name
    revision: int = Field(description="From the last result. If someone has edited since, nothing is saved.")
    description: Description | None = None
    steps: Steps | None = None


class GetIn(In):
    name: Name
    version: VersionChoice = None


class ListIn(In):
    cursor: str | None = Field(None, description="The `next` of the page before.")


class StartIn(WalkIn):
    name: Name
    key: str | None = Field(None, max_length=200, description="Any text. A repeat with it gives the first walk.")


class OfWalkIn(In):
    walk: UUID


class ReportIn(StepReportIn, OfWalkIn):
    pass


@playbook.action("create")
def create(call: Call, given: CreateIn) -> JsonObject:
    """Saves a new draft, even one with problems."""
    source = json.dumps({"kind": "playbook", **present(dict(given))})
    row, _ = services.import_source(call.actor, source)
    # Checked again, since lines of that text would mean nothing to the caller.
    return show_draft(call, row, draft_problems(row.workspace_id, row.document))


@playbook.action("update")
def update(call: Call, given: UpdateIn) -> JsonObject:
    """Replaces the draft's steps or description. Read those and its `revision` with `get` and version "draft"."""
    walks.find_playbook(call.actor, given.name)
    changes = given.model_dump(include={"description", "steps"}, exclude_unset=True)
    patch = [{"op": "add", "path": f"/{field}", "value": value} for field, value in changes.items()]
    row = services.patch_draft(call.actor, given.name, given.revision, patch)
    return show_draft(call, row, draft_problems(row.workspace_id, row.document))


@playbook.action("get")
def get(call: Call, given: GetIn) -> JsonObject:
    """The steps and the description as `document`, and in `leadsTo` where each step goes."""
    row = walks.find_playbook(call.actor, given.name)
    if version := walks.published_choice(row, given.version):
        facts, document = {"name": row.name, "version": version.number}, version.document
    else:
        facts, document = show_draft(call, row, draft_problems(row.workspace_id, row.document)), row.document
    leads_to: JsonObject = defaultdict(dict)
    for link in links_of(document):
        leads_to[link.source][TARGET_FIELDS[link.route]] = link.target
    return facts | {"document": document, "leadsTo": dict(leads_to)}


@playbook.action("list")
def list_playbooks(call: Call, given: ListIn) -> JsonObject:
    """Names and descriptions, 50 at a time."""
    rows = searching.matching(call.actor, SearchIn()).filter(kind="playbook").only("name", "summary")
    page = paginate(
        rows, given.cursor, order=["name"], show=lambda row: {"name": row.name, "description": brief(row.summary)}
    )
    return dict(page)


@playbook.action("walk")
def walk(call: Call, given: StartIn) -> JsonObject:
    """Starts a recorded walk, and gives its first step."""
    return _shown(call, walks.start_walk(call.actor, given.name, given, given.key)[0])


@playbook.action("report")
def report(call: Call, given: ReportIn) -> JsonObject:
    """Records what came of the step that you have done, and gives the next. Safe to repeat."""
    return _shown(call, walks.report_step(call.actor, given.walk, given))


@playbook.action("step")
def step(call: Call, given: OfWalkIn) -> JsonObject:
    """The step that a walk is at."""
    return _shown(call, walks.find_walk(call.actor, given.walk))


@playbook.action("cancel")
def cancel(call: Call, given: OfWalkIn) -> JsonObject:
    """Ends a walk that is no longer wanted."""
    cancel_run(call.actor, walks.find_walk(call.actor, given.walk).id)
    return step(call, given)


def _shown(call: Call, found: WalkOut) -> JsonObject:
    facts = {"walk": str(found.id), "status": found.status, "link": call.link("runs", found.id)}
    if found.step is None:
        return facts | {"output": found.output, "error": found.error and dict(found.error)}
    asked = "Decide, and report `branch`" if found.step.type == "conditional" else "Do it yourself, and report `result`"
    return facts | {"turn": found.turn, "step": present(dict(found.step)), "next": f"{asked} with turn {found.turn}."}
