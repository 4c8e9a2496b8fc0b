"""Writes from async code. SQLite takes one writer at a time, so there one thread commits them in groups."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from django.conf import settings
from django.db import connection, transaction

from editor.db.calls import in_database, reconnecting

P = ParamSpec("P")
T = TypeVar("T")

_waiting: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
_writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="writer")


async def write(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Returns once the write is on disk. `function` is one statement, or opens its own `atomic` block."""
    if not settings.EMBEDDED:
        return await in_database(function, *args, **kwargs)
    outcome: Future[T] = Future()
    _waiting.put((partial(function, *args, **kwargs), outcome))
    _writer.submit(_commit_waiting)
    return await asyncio.wrap_future(outcome)


def _commit_waiting() -> None:
    group = [_waiting.get() for _ in range(_waiting.qsize())]
    group = [(function, outcome) for function, outcome in group if outcome.set_running_or_notify_cancel()]
    if not group:
        return
    try:
        with reconnecting(), transaction.atomic():
            replies = [_attempt(*member, is_alone=len(group) == 1) for member in group]
    except Exception as error:
        replies = [partial(outcome.set_exception, error) for _, outcome in group]
    for reply in replies:
        reply()


def _attempt(function: Callable[[], T], outcome: Future[T], *, is_alone: bool) -> Callable[[], None]:
    try:
        with transaction.atomic(savepoint=not is_alone):
            return partial(outcome.set_result, function())
    except Exception as error:
        if connection.needs_rollback:
            raise  # On a full disk SQLite undoes the whole group, so nobody in it may be told of a success.
        return partial(outcome.set_exception, error)
