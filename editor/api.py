"""The REST API: every app's router behind one authentication and one format for errors."""

from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.urls import URLPattern
from ninja import NinjaAPI
from ninja.parser import Parser
from pydantic_core import from_json

from editor.accounts.authentication import ApiRequest, BearerOrSession, authenticate
from editor.rest.failures import refusal_for
from editor.rest.problems import REFUSAL_SCHEMA, Refusal


class StrictJsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        # Unlike `json.loads`, this refuses NaN, half surrogates and runaway nesting.
        return from_json(request.body.decode("utf-8-sig"), allow_inf_nan=False)


def _authenticated(view: Callable[..., HttpResponse]) -> Any:
    @wraps(view)
    def guarded(request: ApiRequest) -> HttpResponse:
        try:
            authenticate(request)
        except Refusal as refusal:
            return refusal.as_response()
        return view(request)

    return guarded


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        """Any call may be refused, always in the one format."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Refusal"] = REFUSAL_SCHEMA
        content = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


api = Api(
    title="Flowyard",
    version="1",
    urls_namespace="api",
    auth=BearerOrSession(),
    parser=StrictJsonParser(),
    docs_url=None,
)

for app in (
    "accounts",
    "workflows",
    "authoring",
    "versions",
    "deployments",
    "triggers",
    "connections",
    "runs",
    "inspection",
    "replays",
    "testing",
    "inbox",
    "files",
    "members",
    "playbooks",
    "search",
    "assistant",
    "audit",
    "operations",
):
    api.add_router("", f"editor.{app}.api.router")


def _answer_failure(request: HttpRequest, error: Any) -> HttpResponse:
    refusal = refusal_for(error)
    if refusal is None:
        raise error  # A bug: Django logs it and answers with `handler500`.
    return refusal.as_response()


# Replaces each of ninja's own handlers, the one for `Exception` among them.
for kind in list(api._exception_handlers):
    api.add_exception_handler(kind, _answer_failure)


def api_urls() -> Any:
    urls = api.urls
    for pattern in urls[0]:
        if isinstance(pattern, URLPattern):
            # ninja leaves its own two views open.
            wrap = _authenticated if pattern.name in ("openapi-json", "api-root") else _explaining_wrong_methods
            # The API authenticates by itself, and answers 401 where a page would redirect.
            pattern.callback = login_not_required(wrap(pattern.callback))
    return urls


def _explaining_wrong_methods(view: Callable[..., Any]) -> Callable[..., Any]:
    """ninja answers these in plain text, and has no hook for them."""

    def explained(response: HttpResponse) -> HttpResponse:
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        problem = Refusal(405, "method-not-allowed", f"This address takes {response['Allow']}.").as_response()
        problem["Allow"] = response["Allow"]
        return problem

    async def async_view(request: HttpRequest, **parameters: Any) -> HttpResponse:
        return explained(await view(request, **parameters))

    def sync_view(request: HttpRequest, **parameters: Any) -> HttpResponse:
        return explained(view(request, **parameters))

    return wraps(view)(async_view if iscoroutinefunction(view) else sync_view)
