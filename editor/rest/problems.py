"""Refusals: what services raise, and how HTTP callers see them (RFC 9457)."""

from http import HTTPStatus

from django.http import JsonResponse

from runtime.language.data import Json, JsonObject

REFUSAL_SCHEMA = {
    "type": "object",
    "description": "An RFC 9457 problem document. Some codes add fields of their own.",
    "required": ["type", "title", "status", "code", "detail"],
    "properties": {name: {"type": "string"} for name in ("type", "title", "code", "detail")}
    | {"status": {"type": "integer"}},
}


class Refusal(Exception):
    def __init__(self, status: int, code: str, detail: str, **extra: Json) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.extra = extra

    def as_json(self) -> JsonObject:
        return {
            "type": "about:blank",
            "title": HTTPStatus(self.status).phrase,
            "status": self.status,
            "code": self.code,
            "detail": self.detail,
            **self.extra,
        }

    def as_response(self) -> JsonResponse:
        response = JsonResponse(self.as_json(), status=self.status, content_type="application/problem+json")
        if self.status == HTTPStatus.UNAUTHORIZED:
            response["WWW-Authenticate"] = "Bearer"
        return response


def not_found(noun: str, name: object) -> Refusal:
    return Refusal(404, "not-found", f'There is no {noun} "{name}" in this workspace.')
