"""Lists, 50 at a time. A cursor holds the last item's sort keys, so a page costs the same however far in it is."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet

from editor.rest.problems import Refusal
from editor.rest.shapes import Out

PAGE_SIZE = 50

Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)


class Page(Out, Generic[Item]):
    items: list[Item]
    next: str | None = None


def paginate(
    rows: QuerySet[Row], cursor: str | None, *, order: Sequence[str], show: Callable[[Row], Item]
) -> Page[Item]:
    """`order` is as for `order_by`: the row's own fields, which together are unique."""
    if cursor:
        try:
            rows = rows.filter(_after(order, _decode(cursor, len(order))))
        except (ValueError, ValidationError) as error:
            raise _bad_cursor() from error
    found = list(rows.order_by(*order)[: PAGE_SIZE + 1])
    return _page(found, show, keys=lambda row: [getattr(row, field.lstrip("-")) for field in order])


def paginate_list(items: Iterable[Item], cursor: str | None, *, key: Callable[[Item], str]) -> Page[Item]:
    last = _decode(cursor, 1)[0] if cursor else ""
    found = sorted((item for item in items if key(item) > last), key=key)
    return _page(found, lambda item: item, keys=lambda item: [key(item)])


def _page(found: list[Any], show: Callable[[Any], Item], keys: Callable[[Any], list[Any]]) -> Page[Item]:
    shown = found[:PAGE_SIZE]
    following = _encode(keys(shown[-1])) if len(found) > PAGE_SIZE else None
    return Page(items=[show(row) for row in shown], next=following)


def _after(order: Sequence[str], keys: Sequence[str]) -> Q:
    field, beyond = (order[0][1:], "lt") if order[0].startswith("-") else (order[0], "gt")
    strictly = Q(**{f"{field}__{beyond}": keys[0]})
    if len(order) == 1:
        return strictly
    # The outer bound is implied, but it is what lets the database seek in its index.
    return Q(**{f"{field}__{beyond}e": keys[0]}) & (strictly | _after(order[1:], keys[1:]))


def _encode(keys: list[Any]) -> str:
    return urlsafe_b64encode(json.dumps([str(key) for key in keys]).encode()).decode().rstrip("=")


def _decode(cursor: str, count: int) -> list[str]:
    try:
        keys = json.loads(urlsafe_b64decode(cursor + "=="))
    except (ValueError, RecursionError) as error:
        raise _bad_cursor() from error
    if not isinstance(keys, list) or len(keys) != count:
        raise _bad_cursor()
    return [str(key) for key in keys]


def _bad_cursor() -> Refusal:
    return Refusal(422, "invalid-cursor", "This cursor is not from this list. Pass the `next` of an earlier page.")
