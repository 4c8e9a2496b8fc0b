"""What monitors ask. None of it has a session."""

from typing import cast

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from editor import environment
from editor.accounts.authentication import ApiRequest, authenticate, bearer_token
from editor.accounts.services import require_operator
from editor.operations.models import Process
from editor.operations.troubles import missing_parts, neglected_work
from editor.rest.problems import Refusal
from editor.runs.models import Run
from editor.triggers.models import Trigger

_WELL = {"status": "ok"}


@login_not_required
@never_cache
def liveness(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_WELL)


@login_not_required
@never_cache
def health(request: HttpRequest, *, needs_every_part: bool = False) -> HttpResponse:
    try:
        processes = list(Process.objects.all())
        troubles = list(neglected_work(Run.objects.all(), Trigger.objects.all(), processes))
    except DatabaseError:
        return Refusal(503, "database-down", "The database cannot be reached.").as_response()
    if needs_every_part:
        troubles += missing_parts(processes, starting_counts=False)
    if not troubles:
        return JsonResponse(_WELL)
    first = troubles[0]
    response = Refusal(
        503, first.code, f"{first.message} {first.fix}", codes=[each.code for each in troubles]
    ).as_response()
    # Django would log each of these as a failure of its own, as often as a monitor asks.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        if not _has_metrics_token(request):
            require_operator(authenticate(cast(ApiRequest, request)))
    except Refusal as refusal:
        return refusal.as_response()
    from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

    from editor.operations.metrics import exposition

    return HttpResponse(exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _has_metrics_token(request: HttpRequest) -> bool:
    wanted, given = environment.text("FLOWYARD_METRICS_TOKEN"), bearer_token(request.headers.get("Authorization", ""))
    return bool(wanted and given and constant_time_compare(wanted, given))
