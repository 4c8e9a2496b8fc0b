from typing import Any

from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.paging import Page, paginate, paginate_list
from editor.workflows import services
from editor.workflows.checking import draft_problems
from editor.workflows.lookups import find_workflow, live_workflows
from editor.workflows.models import Version, Workflow
from editor.workflows.node_types import NodeTypeOut, node_types
from editor.workflows.outline import summary_of
from editor.workflows.recipes import copy_recipe, recipes
from editor.workflows.shapes import DraftOut, PatchIn, ProblemOut, RecipeOut, SourceIn, WorkflowOut
from runtime.language.problems import Problem
from runtime.language.yaml_text import dump_yaml

router = Router(tags=["workflows"], by_alias=True)


@router.get("/workflows", response=Page[WorkflowOut])
def list_workflows(request: ApiRequest, cursor: str | None = None) -> Page[WorkflowOut]:
    numbers = Version.objects.filter(workflow=OuterRef("pk"), number__isnull=False).order_by("-number").values("number")
    rows = live_workflows(request.actor.workspace_id).defer("document").annotate(latest=Subquery(numbers[:1]))
    return paginate(rows, cursor, order=["name"], show=_listed)


@router.post("/workflows", response={201: DraftOut})
def create_workflow(request: ApiRequest, body: SourceIn) -> DraftOut:
    return _draft(*services.import_source(request.actor, body.source))


@router.delete("/workflows/{name}", response={204: None})
def delete_workflow(request: ApiRequest, name: str) -> None:
    services.delete_workflow(request.actor, name)


@router.get("/workflows/{name}/draft", response=DraftOut)
def get_draft(request: ApiRequest, name: str) -> DraftOut:
    return _checked_draft(find_workflow(request.actor, name))


@router.patch("/workflows/{name}/draft", response=DraftOut)
def patch_draft(request: ApiRequest, name: str, body: PatchIn) -> DraftOut:
    return _checked_draft(services.patch_draft(request.actor, name, body.revision, body.patch))


@router.get("/workflows/{name}/source")
def get_source(request: ApiRequest, name: str) -> HttpResponse:
    """The draft as YAML."""
    text = dump_yaml(find_workflow(request.actor, name).document)
    return HttpResponse(text, content_type="application/yaml; charset=utf-8")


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
        name=workflow.name,
        revision=workflow.revision,
        document=workflow.document,
        problems=[ProblemOut.model_validate(problem) for problem in problems],
        pinned=list(services.active_pins(workflow)),
    )
