"""Finding runs, and showing them."""

from typing import Literal, TypeVar
from uuid import UUID

from django.db.models import F, QuerySet

from editor.accounts.actors import Actor
from editor.accounts.scopes import RUN
from editor.deployments.models import Deployment
from editor.rest.problems import not_found
from editor.runs.models import Run
from editor.runs.shapes import RunOut, RunSummaryOut
from runtime.language.data import JsonObject

Shown = TypeVar("Shown", bound=RunSummaryOut)


def visible_runs(actor: Actor) -> QuerySet[Run]:
    runs = Run.objects.visible_to(actor)
    if not actor.only_runs:
        return runs
    own = runs.filter(invoker=actor.username, deployment__isnull=False)
    return own if RUN in actor.scopes else own.filter(deployment__name__in=[scope[4:] for scope in actor.scopes])


def named_runs(runs: QuerySet[Run], *also: str) -> QuerySet[Run]:
    """With what `show_run` needs, and without the big columns."""
    names = {"workflow_name": F("workflow__name"), "number": F("version__number"), "deployed_as": F("deployment__name")}
    return runs.only("status", "summary", "forked_from", "created_at", "ended_at", *also).annotate(
        **names, kind=F("workflow__kind")
    )


def deployment_id(actor: Actor, name: str) -> int:
    found = Deployment.objects.visible_to(actor).filter(name=name).values_list("id", flat=True).first()
    if found is None:
        raise not_found("deployment", name)
    return found


def show_run(run: Run, shape: type[Shown]) -> Shown:
    row = vars(run)
    names = {"workflow": row["workflow_name"], "version": row["number"], "deployment": row["deployed_as"]}
    return shape.model_validate(row | run.summary | names | {"test": row["number"] is None})


def find_run(actor: Actor, run_id: UUID) -> RunOut:
    run = named_runs(visible_runs(actor), "output").filter(id=run_id).first()
    if run is None:
        raise not_found("run", run_id)
    return show_run(run, RunOut)


def can_see(actor: Actor, run_id: UUID) -> bool:
    return visible_runs(actor).filter(id=run_id).exists()


def document_of(actor: Actor, run_id: UUID, part: Literal["document", "children"] = "document") -> JsonObject:
    document = visible_runs(actor).filter(id=run_id).values_list(f"version__{part}", flat=True).first()
    if document is None:
        raise not_found("run", run_id)
    return dict(document)
