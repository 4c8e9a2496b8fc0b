"""ORM calls from async code."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

P = ParamSpec("P")
T = TypeVar("T")

# Not `sync_to_async`: it gives each request a thread, and so a connection, for as long as the request waits.
_threads = ThreadPoolExecutor(max_workers=8, thread_name_prefix="database")
_thread = threading.local()
IDLE_SECONDS = 0.1


async def in_database(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs `function` on one of the shared threads, whose connections stay open between calls."""

    def call() -> T:
        with reconnecting():
            return function(*args, **kwargs)

    return await asyncio.get_running_loop().run_in_executor(_threads, call)


@contextmanager
def reconnecting() -> Iterator[None]:
    """For threads that keep their connection: one that broke, or died while idle, is replaced."""
    is_idle = time.monotonic() - getattr(_thread, "used_at", 0) > IDLE_SECONDS
    if is_idle and connection.connection and not connection.is_usable():
        connection.close()
    try:
        yield
    except (OperationalError, InterfaceError):
        connection.close()
        raise
    finally:
        _thread.used_at = time.monotonic()


def sql(statement: str, *parameters: object) -> Any:
    """For the few statements that every run makes, which the ORM takes longer to write than the database to answer."""
    if settings.EMBEDDED:
        return connection.cursor().execute(statement, parameters)  # type: ignore[arg-type]
    from psycopg import Cursor

    connection.ensure_connection()
    # Django's own cursor never prepares a statement, so PostgreSQL would plan each one afresh.
    with connection.wrap_database_errors:
        return Cursor(connection.connection).execute(statement, parameters, prepare=True)
