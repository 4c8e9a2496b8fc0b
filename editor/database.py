"""ORM calls from async code."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")

# Not `sync_to_async`: it gives each request a thread, and so a connection, for as long as the request waits.
_threads = ThreadPoolExecutor(max_workers=8, thread_name_prefix="database")


async def in_database(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs `function` on a shared thread, and holds no pooled connection afterwards."""

    def call() -> T:
        try:
            return function(*args, **kwargs)
        finally:
            if not settings.EMBEDDED:
                connection.close()

    return await asyncio.get_running_loop().run_in_executor(_threads, call)
