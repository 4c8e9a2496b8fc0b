from typing import Annotated, Any

from django.db.models import QuerySet
from ninja import Path, Query, Router
from pydantic import Field

from editor.accounts.authentication import ApiRequest
from editor.deployments.services import find_deployment
from editor.rest.paging import Page, paginate
from editor.rest.shapes import In, Out
from editor.triggers import services, showing, trials
from editor.triggers.mail.api import router as mail_router
from editor.triggers.models import Trigger
from editor.triggers.shapes import Cron, TimeZone, TriggerIn
from editor.triggers.showing import DeliveryOut, TimesOut, TriggerOut, show_delivery, show_trigger
from runtime.language.document import Slug

router = Router(tags=["triggers"], by_alias=True)
router.add_router("", mail_router)

ONE = "/deployments/{name}/triggers/{trigger}"


class TestIn(In):
    sample: Any = Field(None, description="A webhook's body, a form's values, `{text}`, or `{from, subject, text}`.")
    headers: dict[str, str] = Field({}, description="For a webhook.")


class SampleOut(Out):
    sample_schema: dict[str, Any] | None = Field(description="Null if a test takes nothing.")


def _page(request: ApiRequest, rows: QuerySet[Trigger], cursor: str | None, order: list[str]) -> Page[TriggerOut]:
    page = paginate(rows, cursor, order=order, show=lambda trigger: trigger)
    return Page(items=showing.show_triggers(request, page.items), next=page.next)


@router.get("/triggers", response=Page[TriggerOut])
def list_all_triggers(request: ApiRequest, workflow: str | None = None, cursor: str | None = None) -> Page[TriggerOut]:
    """Of all deployments, or of those of one workflow."""
    rows = services.triggers_for(request.actor)
    rows = rows.filter(deployment__version__workflow__name=workflow) if workflow else rows
    return _page(request, rows, cursor, order=["name", "id"])


@router.get("/deployments/{name}/triggers", response=Page[TriggerOut])
def list_triggers(request: ApiRequest, name: str, cursor: str | None = None) -> Page[TriggerOut]:
    rows = services.triggers_for(request.actor).filter(deployment=find_deployment(request.actor, name))
    return _page(request, rows, cursor, order=["name"])


@router.get(ONE, response=TriggerOut)
def get_trigger(request: ApiRequest, name: str, trigger: str) -> TriggerOut:
    return show_trigger(request, services.find_trigger(request.actor, name, trigger))


@router.put(ONE, response=TriggerOut)
def put_trigger(request: ApiRequest, name: str, trigger: Path[Slug], body: TriggerIn) -> TriggerOut:
    """Makes the trigger, or replaces its settings. From now on it acts with the caller's rights."""
    return show_trigger(request, services.set_trigger(request.actor, name, trigger, body.root))


@router.delete(ONE, response={204: None})
def delete_trigger(request: ApiRequest, name: str, trigger: str) -> None:
    services.delete_trigger(request.actor, name, trigger)


@router.post(f"{ONE}/rotate", response=TriggerOut)
def rotate_trigger(request: ApiRequest, name: str, trigger: str) -> TriggerOut:
    """Gives it a new address. The old one stops working at once."""
    return show_trigger(request, services.rotate_trigger(request.actor, name, trigger))


@router.get(f"{ONE}/deliveries", response=Page[DeliveryOut])
def list_deliveries(request: ApiRequest, name: str, trigger: str, cursor: str | None = None) -> Page[DeliveryOut]:
    """Latest first. The last 100 of each status are kept."""
    rows = showing.with_run_status(services.find_trigger(request.actor, name, trigger).deliveries.all())
    return paginate(rows, cursor, order=["-id"], show=show_delivery)


@router.get(f"{ONE}/test", response=SampleOut)
def describe_test(request: ApiRequest, name: str, trigger: str) -> SampleOut:
    return SampleOut(sample_schema=trials.sample_schema(services.find_trigger(request.actor, name, trigger)))


@router.post(f"{ONE}/test", response=DeliveryOut)
def test_trigger(request: ApiRequest, name: str, trigger: str, body: TestIn) -> DeliveryOut:
    """Delivers a sample, even while the trigger is disabled. The run is real. A refused sample is a delivery too."""
    found = services.managed_trigger(request.actor, name, trigger)
    return show_delivery(trials.try_trigger(request.actor, found, body.sample, body.headers))


@router.get("/schedule-times", response=TimesOut)
def get_schedule_times(
    request: ApiRequest, cron: Query[Cron], zone: Annotated[TimeZone, Query("UTC", alias="timeZone")] = "UTC"
) -> TimesOut:
    """When a schedule would fire next."""
    return showing.show_times(cron, zone)
