"""Runs a code node's Python in Monty: separate processes with no files, network or environment."""

import asyncio
import json
import os
import uuid
from datetime import datetime, timezone
from typing import TYPE_CHECKING

from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.filters import dates
from runtime.language.plain import MAX_SIZE, ValueFault, copy_json, too_large
from runtime.language.wording import excerpt

if TYPE_CHECKING:
    from pydantic_monty import AsyncMonty, MontyError

MAX_SOURCE = 200_000
MAX_MEMORY = 256 << 20
MAX_HOST_CALLS = 100_000
GRACE_SECONDS = 1.0

# Monty would hand over a function or a range as its repr. Writing JSON in there refuses them, within its limits.
_CALL_MAIN = f"""
import datetime as __dates, decimal as __decimal, json as __json
def __plain(value):
    if isinstance(value, (__dates.datetime, __dates.date, __dates.time)):
        return value.isoformat()
    if isinstance(value, __decimal.Decimal):
        return float(value)
    if type(value).__name__ in ("set", "frozenset", "range", "dict_keys", "dict_values", "dict_items", "deque"):
        return list(value)
    raise TypeError("main returned a " + type(value).__name__ + ", which is not JSON data")
__result = __json.dumps(main(__input), default=__plain, ensure_ascii=False, separators=(",", ":"))
__result if len(__result) <= {MAX_SIZE} else None
"""
_pools: "dict[int, AsyncMonty]" = {}


async def run_code(source: str, input: Json, seconds: float) -> Json:
    """What `main(input)` returns. Time spent waiting for a free process is not counted."""
    from pydantic_monty import MontyError

    if len(source) > MAX_SOURCE:
        raise StepError("code", f"The code is longer than {MAX_SOURCE:,} characters. Move it into a Python toolset.")
    try:
        written = await _run(source, input, seconds)
        if written is None:
            raise too_large()
        return copy_json(json.loads(written))
    except TimeoutError:
        raise _timed_out(seconds) from None
    except MontyError as error:
        raise _explain(error, source, seconds) from None
    except (ValueFault, ValueError, RecursionError) as error:
        raise StepError("code", f"The code's input or result cannot be used: {excerpt(str(error), 300)}") from None


async def _run(source: str, input: Json, seconds: float) -> Json:
    from pydantic_monty import ExternalModule

    checkout = (await _pool()).checkout(
        limits={
            "max_feed_duration_secs": seconds,
            "max_total_sleep_secs": seconds,
            "max_memory": MAX_MEMORY,
            "max_suspensions": MAX_HOST_CALLS,
        },
        external_modules={"uuid": ExternalModule({"uuid4": _uuid4})},
    )
    # Monty's own clock stops during host calls and sleeps, so ours backs it up.
    async with checkout as session, asyncio.timeout(seconds + GRACE_SECONDS):
        return await session.feed_run(
            f"{source}\n{_CALL_MAIN}",
            inputs={"__input": input, "__name__": "node"},
            external_lookup={"in_zone": _in_zone},
            print_callback=lambda stream, text: None,
        )


async def _pool() -> "AsyncMonty":
    """One for each process, made on first use. It is tied to no event loop, and its workers end when we do."""
    from pydantic_monty import AsyncMonty

    if os.getpid() not in _pools:
        # More workers than cores, so that a few slow nodes do not hold up every other run.
        pool = AsyncMonty(min_processes=0, max_processes=max(4, os.cpu_count() or 1))
        _pools.setdefault(os.getpid(), await pool.__aenter__())
    return _pools[os.getpid()]


def _uuid4() -> str:
    return str(uuid.uuid4())


def _in_zone(moment: datetime | str, zone: str) -> datetime:
    try:
        local = dates.in_zone(moment if isinstance(moment, datetime) else datetime.fromisoformat(moment), zone)
    except ValueFault as fault:
        raise ValueError(str(fault)) from None
    # Only fixed offsets can cross into the sandbox.
    return local.replace(tzinfo=timezone(local.utcoffset(), local.tzname()), fold=0)  # type: ignore[arg-type]


def _timed_out(seconds: float) -> StepError:
    return StepError("timeout", f"The code ran for more than {seconds:g} s. Make it do less, or raise its timeout.")


def _explain(error: "MontyError", source: str, seconds: float) -> StepError:
    from pydantic_monty import MontyCrashedError, MontyRuntimeError, MontySyntaxError

    if isinstance(error, MontyCrashedError) and error.timed_out:
        return _timed_out(seconds)
    if not isinstance(error, MontyRuntimeError | MontySyntaxError):
        return StepError("code", f"The code stopped its sandbox: {excerpt(str(error), 300)}")
    cause = excerpt(error.display("type-msg"), 500)
    if cause.startswith("TimeoutError") and "limit" in cause:
        return _timed_out(seconds)
    lines = [frame.line for frame in error.traceback() if frame.line <= source.count("\n") + 1]
    where = f"Line {lines[-1]}: " if lines else ""
    return StepError("code", f"{where}{cause}{_advice(cause)}")


def _advice(cause: str) -> str:
    if "name 'main' is not defined" in cause:
        return '. Define "def main(input):".'
    if "'zoneinfo'" in cause or "'pytz'" in cause:
        return '. Use in_zone(time, "Europe/Paris"), which needs no import.'
    if cause.startswith("MemoryError"):
        return f". Code may use {MAX_MEMORY >> 20} MB."
    return ""
