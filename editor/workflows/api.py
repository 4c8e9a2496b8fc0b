from typing import Any

from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from ninja import Query, Router

from editor.accounts.authentication import ApiRequest
from editor.rest.paging import PAGE_SIZE, Page, paginate_list
from editor.search.listing import page_of_workflows
from editor.workflows import managing, searching, services
from editor.workflows.checking import called_outcomes, draft_problems
from editor.workflows.exporting import tidy_source
from editor.workflows.lookups import find_workflow
from editor.workflows.models import Version, Workflow
from editor.workflows.node_types import NodeTypeOut, node_types
from editor.workflows.outline import summary_of
from editor.workflows.patching import within_limits
from editor.workflows.recipes import copy_recipe, recipes
from editor.workflows.shapes import (
    CategoryOut,
    DocumentIn,
    DraftOut,
    ImportIn,
    PatchIn,
    ProblemOut,
    RecipeOut,
    SearchIn,
    SourceIn,
    SourceOut,
    WorkflowIn,
    WorkflowOut,
)
from runtime.language.problems import Problem

router = Router(tags=["workflows"], by_alias=True)


@router.get("/workflows", response=Page[WorkflowOut])
def list_workflows(request: ApiRequest, search: Query[SearchIn], cursor: str | None = None) -> Page[WorkflowOut]:
    numbers = Version.objects.filter(workflow=OuterRef("pk"), number__isnull=False).order_by("-number").values("number")
    rows = searching.matching(request.actor, search).only("name", "summary", "updated_at")
    rows = rows.filter(kind=search.kind) if search.kind else rows
    return page_of_workflows(request.actor, search, rows.annotate(latest=Subquery(numbers[:1])), cursor, _listed)


@router.get("/categories", response=Page[CategoryOut])
def list_categories(request: ApiRequest, archived: bool = False) -> Page[CategoryOut]:
    """The 50 that are used most."""
    return Page(items=searching.categories(request.actor, archived=archived)[:PAGE_SIZE])


@router.post("/workflows", response={201: DraftOut})
def create_workflow(request: ApiRequest, body: ImportIn) -> DraftOut:
    return _draft(*services.import_source(request.actor, body.source, rename_if_taken=body.rename_if_taken))


@router.patch("/workflows/{name}", response=DraftOut)
def change_workflow(request: ApiRequest, name: str, body: WorkflowIn) -> DraftOut:
    """Renames, archives or restores. A workflow that others call keeps its name and cannot be archived."""
    return _checked_draft(managing.change_workflow(request.actor, name, body))


@router.post("/workflows/{name}/copy", response={201: DraftOut})
def duplicate_workflow(request: ApiRequest, name: str) -> DraftOut:
    """The draft under a free name, without versions or runs."""
    return _checked_draft(managing.duplicate_workflow(request.actor, name))


@router.delete("/workflows/{name}", response={204: None})
def delete_workflow(request: ApiRequest, name: str) -> None:
    managing.delete_workflow(request.actor, name)


@router.get("/workflows/{name}/draft", response=DraftOut)
def get_draft(request: ApiRequest, name: str) -> DraftOut:
    return _checked_draft(find_workflow(request.actor, name))


@router.patch("/workflows/{name}/draft", response=DraftOut)
def patch_draft(request: ApiRequest, name: str, body: PatchIn) -> DraftOut:
    actor, from_browser = request.actor, not request.actor.token_id
    saved = services.patch_draft(
        actor, name, body.revision, body.patch, uid=body.id, save_id=body.save_id, is_rounded=from_browser
    )
    return _checked_draft(saved)


@router.get("/workflows/{name}/source")
def get_source(request: ApiRequest, name: str) -> HttpResponse:
    """The draft as YAML."""
    text = tidy_source(find_workflow(request.actor, name).document)
    return HttpResponse(text, content_type="application/yaml; charset=utf-8")


@router.post("/sources/read", response=SourceOut)
def read_source(request: ApiRequest, body: SourceIn) -> SourceOut:
    """Text as a document, and its problems with their lines. Nothing is saved."""
    parsed = services.parse_source(body.source)
    problems = draft_problems(request.actor.workspace_id, parsed.data, parsed.line_of)
    return SourceOut.model_validate({"source": body.source, "document": parsed.data, "problems": problems})


@router.post("/sources/write", response=SourceOut)
def write_source(request: ApiRequest, body: DocumentIn) -> SourceOut:
    """A document as the text that an export gives, read again. Nothing is saved."""
    return read_source(request, SourceIn(source=tidy_source(within_limits(body.document))))


@router.get("/node-types", response=Page[NodeTypeOut])
def list_node_types(request: ApiRequest) -> Page[NodeTypeOut]:
    return Page(items=node_types())


@router.get("/recipes", response=Page[RecipeOut])
def list_recipes(request: ApiRequest, cursor: str | None = None) -> Page[RecipeOut]:
    shown = (RecipeOut(name=name, **summary_of(document)) for name, document in recipes().items())
    return paginate_list(shown, cursor, key=lambda recipe: recipe.name)


@router.post("/recipes/{name}/copy", response={201: DraftOut})
def create_from_recipe(request: ApiRequest, name: str) -> DraftOut:
    return _checked_draft(copy_recipe(request.actor, name))


def _listed(row: Any) -> WorkflowOut:
    return WorkflowOut(name=row.name, updated_at=row.updated_at, latest_version=row.latest, **row.summary)


def _checked_draft(workflow: Workflow) -> DraftOut:
    return _draft(workflow, draft_problems(workflow.workspace_id, workflow.document))


def _draft(workflow: Workflow, problems: list[Problem]) -> DraftOut:
    return DraftOut(
        id=workflow.uid,
        name=workflow.name,
        revision=workflow.revision,
        document=workflow.document,
        problems=[ProblemOut.model_validate(problem) for problem in problems],
        pinned=list(services.active_pins(workflow)),
        called_outcomes=called_outcomes(workflow.workspace_id, workflow.document),
        archived=workflow.archived,
        save_ids=workflow.save_ids,
    )
