"""Turns what Django and ninja raise into refusals, and answers requests that reach no view."""

import logging

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, RequestDataTooBig
from django.db import DataError, InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.views import defaults
from ninja.errors import HttpError, ValidationError

from editor.rest.problems import Refusal
from runtime.errors import NewerJournal

logger = logging.getLogger(__name__)

_NOT_FOUND = "There is nothing at this address in this workspace."
_UNAVAILABLE = (
    "The database is down, or its disk is full. The request may or may not have taken effect. "
    "Send it again, with the same Idempotency-Key or signalId if it had one."
)


def refusal_for(error: Exception) -> Refusal | None:
    """None if the failure is a bug."""
    match error:
        case Refusal():
            return error
        case Http404() | ObjectDoesNotExist():
            return Refusal(404, "not-found", _NOT_FOUND)
        case RequestDataTooBig():
            megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
            return Refusal(413, "too-large", f"A request's body may be at most {megabytes} MiB.")
        case ValidationError():
            return _invalid_request(error)
        case HttpError():
            cause = f": {error.__cause__}" if error.__cause__ else ""
            return Refusal(error.status_code, "bad-request", f"{error}{cause}.")
        case NewerJournal():
            return Refusal(409, "newer-format", str(error))
        case DataError():
            return Refusal(422, "invalid-request", "A name or number in the request is not one that can be stored.")
        case OperationalError() | InterfaceError():
            logger.warning("A request was turned away, because the database failed: %s", error)
            return Refusal(503, "unavailable", _UNAVAILABLE)
    return None


def _invalid_request(error: ValidationError) -> Refusal:
    errors = [{"field": _field_name(found["loc"]), "message": found["msg"]} for found in error.errors[:20]]
    detail = " ".join(f"{found['field']}: {found['message']}." for found in errors)
    return Refusal(422, "invalid-request", detail, errors=errors)


def _field_name(location: tuple[str | int, ...]) -> str:
    # After "body" comes the name of the view's parameter, which means nothing to the caller.
    inner = location[2:] if location[0] == "body" else location[1:]
    return ".".join(map(str, inner or location[:1]))


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    fallback = "The request is malformed, or its Host header is not in FLOWYARD_ALLOWED_HOSTS."
    return (refusal_for(exception) or Refusal(400, "bad-request", fallback)).as_response()


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_api(request):
        return Refusal(404, "not-found", _NOT_FOUND).as_response()
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if _is_api(request):
        return Refusal(500, "internal", "The server failed. Its log has the cause.").as_response()
    return defaults.server_error(request)
