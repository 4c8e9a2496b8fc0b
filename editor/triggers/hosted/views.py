"""The hosted form and chat pages. They are not part of the API, since a visitor has no token."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from pydantic import ValidationError

from editor.accounts.standing import Standing
from editor.db.calls import in_database
from editor.db.writer import write
from editor.files.services import store, uploaded
from editor.rest.problems import Refusal
from editor.triggers.hosted import turns
from editor.triggers.hosted.pages import page_facts, takes_files
from editor.triggers.hosted.replies import updates
from editor.triggers.hosted.visitors import COOKIE, UNUSED_DAYS, Visit, upload_refusal, visit_of
from editor.triggers.outsiders import answering_refusals
from runtime.language.data import JsonObject

MOST_TURN_BYTES = 256 * 1024
_YEAR = 365 * 24 * 3600
_HEADERS = {"X-Robots-Tag": "noindex"}


@login_not_required
@require_safe
@never_cache
async def show_page(request: HttpRequest, kind: str, key: str) -> HttpResponse:
    try:
        visit = await in_database(visit_of, request, kind, key)
    except Refusal as refusal:
        if refusal.status == 401:
            return redirect_to_login(request.path)
        return _page({"type": "closed", "title": "Not available", "description": refusal.detail}, refusal.status)
    get_token(request)
    response = _page(await in_database(page_facts, visit))
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, visit.cookie, _YEAR, path=request.path, secure=secure, httponly=True, samesite="Lax")
    return response


def _page(facts: JsonObject, status: int = 200) -> HttpResponse:
    return HttpResponse(render_to_string("hosted.html", {"page": facts}), status=status, headers=_HEADERS)


@login_not_required
@require_POST
@answering_refusals
async def send_turn(request: HttpRequest, kind: str, key: str) -> StreamingHttpResponse:
    visit = await in_database(visit_of, request, kind, key)
    sent = _parsed(request, kind)
    outcome = await write(turns.take_turn, visit, sent)
    if outcome.refusal:
        raise turns.for_visitor(visit, outcome.refusal)
    return await _stream(request, visit, sent.key, is_new=outcome.status != "duplicate")


def _parsed(request: HttpRequest, kind: str) -> turns.FormIn | turns.MessageIn:
    if len(request.body) > MOST_TURN_BYTES:
        raise Refusal(413, "too-large", f"That is over {MOST_TURN_BYTES // 1024} KiB. Shorten it.")
    try:
        return (turns.FormIn if kind == "form" else turns.MessageIn).model_validate_json(request.body)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(
            422, "invalid-request", f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}."
        ) from None


@login_not_required
@require_safe
@answering_refusals
async def follow_turn(request: HttpRequest, kind: str, key: str, turn: UUID) -> StreamingHttpResponse:
    return await _stream(request, await in_database(visit_of, request, kind, key), turn, is_new=False)


async def _stream(request: HttpRequest, visit: Visit, key: UUID, *, is_new: bool) -> StreamingHttpResponse:
    turn = await in_database(visit.trigger.turns.filter(visitor=visit.user, key=key).first)
    if turn is None:
        raise Refusal(404, "not-found", "There is no such message.")

    async def lines() -> AsyncGenerator[bytes]:
        async with aclosing(updates(visit, turn, is_new=is_new)) as changes:
            async for change in changes:
                yield f"{json.dumps(change)}\n".encode()

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    stream = Standing.of(request, visit.member).while_unchanged(lines()) if visit.member else lines()
    return StreamingHttpResponse(stream, content_type="application/x-ndjson", headers=headers)


@login_not_required
@require_POST
@answering_refusals
async def upload_file(request: HttpRequest, kind: str, key: str) -> JsonResponse:
    visit = await in_database(visit_of, request, kind, key)
    if not (await in_database(takes_files, visit) and (upload := await in_database(lambda: request.FILES.get("file")))):
        raise Refusal(422, "invalid-request", "This page takes no files, or the field `file` is missing.")
    file = await in_database(uploaded, upload)
    if refusal := await write(upload_refusal, visit, len(file.content)):
        raise refusal
    reference = await in_database(store, visit.trigger.workspace_id, file, UNUSED_DAYS)
    await write(turns.note_upload, visit, reference)
    return JsonResponse(reference, status=201)
