from uuid import UUID

from django.http import HttpResponse
from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.accounts.roles import Role
from editor.rest.paging import Page, paginate
from editor.testing import cases, from_runs
from editor.testing.models import StoredCase
from editor.testing.running import run_cases
from editor.testing.shapes import CaseOut, CaseResultsOut, CasesIn, RunAsCaseIn, SavedCaseOut
from editor.versions.publishing import freeze
from editor.workflows.lookups import find_workflow
from runtime.language.yaml_text import dump_yaml

router = Router(tags=["tests"], by_alias=True)

_YAML = {"responses": {200: {"content": {"application/yaml": {"schema": {"description": "A test file."}}}}}}


@router.get("/workflows/{name}/tests", response=Page[CaseOut])
def list_cases(request: ApiRequest, name: str, cursor: str | None = None) -> Page[CaseOut]:
    return paginate(find_workflow(request.actor, name).cases.all(), cursor, order=["id"], show=_shown)


@router.post("/workflows/{name}/tests", response={201: Page[CaseOut]})
def import_cases(request: ApiRequest, name: str, body: CasesIn) -> Page[CaseOut]:
    """Adds cases. Each replaces the one of its name."""
    return Page(items=list(map(_shown, cases.import_cases(request.actor, name, body.source))))


@router.get("/workflows/{name}/tests/source", openapi_extra=_YAML)
def export_cases(request: ApiRequest, name: str) -> HttpResponse:
    """All of them as a test file."""
    return HttpResponse(
        cases.as_file(find_workflow(request.actor, name)), content_type="application/yaml; charset=utf-8"
    )


@router.post("/workflows/{name}/tests/results", response=CaseResultsOut)
def run_tests(request: ApiRequest, name: str) -> CaseResultsOut:
    """Runs them on the draft, without its pins."""
    request.actor.require(Role.EDITOR)
    return run_cases(freeze(find_workflow(request.actor, name), or_drafts=True))


@router.put("/workflows/{name}/tests/{int:case_id}", response=CaseOut)
def rewrite_case(request: ApiRequest, name: str, case_id: int, body: CasesIn) -> CaseOut:
    return _shown(cases.rewrite_case(request.actor, name, case_id, body.source))


@router.delete("/workflows/{name}/tests/{int:case_id}", response={204: None})
def delete_case(request: ApiRequest, name: str, case_id: int) -> None:
    cases.delete_case(request.actor, name, case_id)


@router.post("/runs/{run_id}/test", response={201: SavedCaseOut})
def save_run_as_case(request: ApiRequest, run_id: UUID, body: RunAsCaseIn = RunAsCaseIn()) -> SavedCaseOut:
    """Its models, tools and answers become mocks, and its result and path the expectation."""
    stored, notes = from_runs.save_run(request.actor, run_id, body.name)
    return SavedCaseOut(**vars(_shown(stored)), notes=notes)


def _shown(stored: StoredCase) -> CaseOut:
    facts = {"workflow": stored.workflow.name, "source": dump_yaml(cases.as_written(stored))}
    return CaseOut.model_validate(vars(stored) | facts)
