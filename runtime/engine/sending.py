"""Carrying out an errand under its deadline, and saying truthfully how it ended."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from runtime.engine.jobs import Errand, OnText
from runtime.errors import CallError, StepError
from runtime.language.data import JsonObject
from runtime.language.values import plain
from runtime.ports import ModelError, Outside, ToolInfo

logger = logging.getLogger(__name__)

LOOKUP_SECONDS = 60


class Courier:
    """Takes errands to the outside. Tests override it to put mocks in the way."""

    def __init__(self, outside: Outside) -> None:
        self.outside = outside

    def send(self, errand: Errand, on_text: OnText) -> Awaitable[JsonObject]:
        return errand.job.send(self.outside, on_text, errand.seconds)

    def describe(self, tool: str) -> Awaitable[ToolInfo | None]:
        return self.outside.tools.describe(tool)


async def carry_out(courier: Courier, errand: Errand, on_text: Callable[[str], None]) -> JsonObject:
    """The `call.finished` or `call.failed` event. A write is in doubt unless the port knows that it did nothing."""
    job = errand.job
    try:
        # The sandbox keeps its own time, which leaves out the wait for a free process.
        async with asyncio.timeout(errand.seconds if job.leaves_the_process else None):
            return {"type": "call.finished", **plain(await courier.send(errand, on_text))}
    except ModelError as error:
        return {"type": "call.failed", "error": error.as_json(), "usage": error.usage}
    except CallError as error:
        failure, unknown = error.as_json(), error.in_doubt
    except StepError as error:
        failure, unknown = error.as_json(), True
    except TimeoutError:
        failure, unknown = {"code": "timeout", "message": f"No result came within {errand.seconds:g}s."}, True
    except Exception as error:
        logger.exception('The %s call of "%s" raised an unexpected error', job.kind, errand.node)
        failure, unknown = {"code": job.kind, "message": f"The call broke off ({type(error).__name__})."}, True
    return {"type": "call.failed", "error": failure} | ({"inDoubt": True} if unknown and job.effect != "read" else {})


async def look_up(courier: Courier, tool: str) -> ToolInfo | CallError | None:
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            return await courier.describe(tool)
    except CallError as error:
        return error
    except Exception as error:
        logger.exception('Looking up "%s" failed', tool)
        return CallError("tool", f'The toolset of "{tool}" did not list its tools ({type(error).__name__}).')
