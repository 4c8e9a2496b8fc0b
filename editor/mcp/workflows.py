"""The tool with which agents write workflows."""

from uuid import uuid4

from editor.accounts.roles import Role
from editor.authoring.trials import start_test
from editor.mcp import awaiting
from editor.mcp.bounding import part_at, present, shortened
from editor.mcp.declaring import Call, Reply, Tool, in_thread
from editor.mcp.drafts import show_draft, show_problems
from editor.mcp.overview import brief
from editor.mcp.workflow_arguments import CheckIn, CreateIn, GetIn, ListIn, NamedIn, PatchIn, PublishIn, QueryIn, TestIn
from editor.rest.paging import paginate
from editor.rest.problems import Refusal
from editor.rest.shapes import In
from editor.runs.shapes import StartIn
from editor.search.services import search
from editor.testing.cases import import_cases
from editor.testing.running import run_cases
from editor.versions import publishing
from editor.workflows import managing, searching, services
from editor.workflows.checking import draft_problems
from editor.workflows.lookups import find_workflow, published_versions
from editor.workflows.shapes import SearchIn
from runtime.language.data import JsonObject

workflow = Tool(
    "workflow",
    "Workflows",
    "Write and read workflows. Read `guide` before writing one. Results list `problems`, each with a `fix` and often a "
    "`repair` whose `patch` you can send as it is. Edits show at once on a person's open canvas.",
)

MOST_HITS = 10


@workflow.action("create")
def create(call: Call, given: CreateIn) -> JsonObject:
    """Saves a new draft, even one with problems."""
    return show_draft(call, *services.import_source(call.actor, given.source))


@workflow.action("get")
def get(call: Call, given: GetIn) -> JsonObject:
    """The graph and its Markdown description as `document`, with its revision and problems."""
    row = find_workflow(call.actor, given.name)
    if given.version:
        facts = {"name": row.name, "version": given.version}
        document = publishing.find_version(row, given.version).document
    else:
        latest = published_versions(row).values_list("number", flat=True).first()
        facts = show_draft(call, row, draft_problems(row.workspace_id, row.document)) | {"latestVersion": latest}
        document = row.document
    if given.path:
        return facts | {"path": given.path, "value": part_at(document, given.path)}
    return facts | {"document": {key: part for key, part in document.items() if key != "layout"}}


@workflow.action("list")
def list_workflows(call: Call, given: ListIn) -> JsonObject:
    """Names and descriptions, 50 at a time."""
    rows = searching.matching(call.actor, SearchIn(category=given.category)).only("name", "summary")
    return dict(paginate(rows, given.cursor, order=["name"], show=lambda row: _listed(row.name, row.summary)))


@workflow.action("search")
def search_workflows(call: Call, given: QueryIn) -> JsonObject:
    """The workflows and playbooks that best match some words."""
    hits = search(call.actor, given.query, kinds=("workflow", "playbook"), limit=MOST_HITS)
    return {"items": [_listed(hit.name, vars(hit)) for hit in hits.items], "total": hits.total}


def _listed(name: str, summary: JsonObject) -> JsonObject:
    return {"name": name, "kind": summary.get("kind", "workflow"), "description": brief(summary)}


@workflow.action("patch")
def patch(call: Call, given: PatchIn) -> JsonObject:
    """Edits the draft with `patch`, or replaces it with `source`."""
    _require_one(given, "patch", "source")
    parsed = None if given.source is None else services.parse_source(given.source)
    operations = given.patch or []
    if parsed:
        # `get` leaves the layout out, and a person may have spent time on it.
        kept = present({"layout": find_workflow(call.actor, given.name).document.get("layout")})
        operations = [{"op": "replace", "path": "", "value": kept | parsed.data}]
    row = services.patch_draft(call.actor, given.name, given.revision, operations)
    return show_draft(call, row, draft_problems(row.workspace_id, row.document, parsed.line_of if parsed else None))


@workflow.action("check")
def check(call: Call, given: CheckIn) -> JsonObject:
    """The problems of the draft `name`, or of `source`, which is not saved."""
    _require_one(given, "name", "source")
    if given.source is not None:
        parsed = services.parse_source(given.source)
        return show_problems(draft_problems(call.actor.workspace_id, parsed.data, parsed.line_of))
    row = find_workflow(call.actor, given.name or "")
    return show_draft(call, row, draft_problems(row.workspace_id, row.document))


@workflow.action("test")
async def test(call: Call, given: TestIn) -> Reply:
    """Saves any `cases` and runs all the workflow's cases, with mocks and no side effects. With `input` instead, runs
    the draft for real."""
    if given.input is None:
        return dict(await in_thread(_run_cases)(call, given))
    _require_one(given, "cases", "input")
    run_id, body = uuid4(), StartIn(input=given.input)
    return await awaiting.start(call, run_id, lambda: in_thread(start_test)(call.actor, given.name, run_id, body))


def _run_cases(call: Call, given: TestIn) -> JsonObject:
    call.actor.require(Role.EDITOR)
    version = publishing.freeze(find_workflow(call.actor, given.name), or_drafts=True)
    if given.cases is not None:
        import_cases(call.actor, given.name, given.cases)
    if not (found := run_cases(version)).results:
        raise Refusal(422, "no-tests", f'"{given.name}" has no test cases. Give `cases`, or `input` for a real run.')
    failed = [
        {"name": each.name, "failures": each.failures, "actual": shortened(each.actual, 2000)}
        for each in found.results
        if each.failures
    ]
    unreached = [node for node, cases in found.coverage.items() if not cases]
    return {"passed": len(found.results) - found.failed, "failed": failed, "nodesNotReached": unreached or None}


@workflow.action("publish")
def publish(call: Call, given: PublishIn) -> JsonObject:
    """Freezes the draft as a version, if it has no errors and its cases pass. Deploy that with `deployment`."""
    version, is_new = publishing.publish(call.actor, given.name, given.message)
    return {"name": given.name, "version": version.number, "new": is_new, "grants": version.grants}


@workflow.action("delete")
def delete(call: Call, given: NamedIn) -> JsonObject:
    """Deletes a workflow or playbook that is not deployed."""
    managing.delete_workflow(call.actor, given.name)
    return {"deleted": given.name}


def _require_one(given: In, first: str, second: str) -> None:
    if len(given.model_fields_set & {first, second}) != 1:
        raise Refusal(422, "invalid-request", f"Give either `{first}` or `{second}`.")
