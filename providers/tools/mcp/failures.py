"""What a failed MCP request means, above all whether the server may have acted on it."""

from contextvars import ContextVar
from dataclasses import dataclass

import httpx2
import mcp_types as types
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from providers.config.toolsets import McpHttp, McpStdio
from providers.http.exchange import IN_DOUBT_STATUSES
from providers.http.transport import NEVER_SENT
from runtime.errors import CallError

# The SDK and gateways use these codes for an answer that was lost or garbled on its way back.
ANSWER_LOST = (types.CONNECTION_CLOSED, types.REQUEST_TIMEOUT, types.PARSE_ERROR)


@dataclass(slots=True)
class Delivery:
    """The HTTP status of a request, which the SDK does not report. It sends in its caller's context."""

    status: int | None = None

    @classmethod
    def watch(cls) -> "Delivery":
        _delivery.set(delivery := cls())
        return delivery

    @property
    def was_turned_away(self) -> bool:
        return self.status is not None and self.status >= 300


_delivery: ContextVar[Delivery] = ContextVar("delivery")


async def note_status(response: httpx2.Response) -> None:
    if response.request.method == "POST":
        _delivery.get(Delivery()).status = response.status_code


def request_failed(what: str, error: Exception, delivery: Delivery) -> CallError:
    return CallError("tool", f"{what}: {_cause(error, delivery)}.", in_doubt=_is_in_doubt(error, delivery))


def cannot_connect(owner: str, config: McpHttp | McpStdio, error: BaseException, delivery: Delivery) -> CallError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = _cause(error, delivery)
    if isinstance(config, McpStdio):
        fix = "Check its command, args and cwd. What it printed is in Flowyard's log."
        return CallError("tool", f"{owner} could not start {config.command}: {cause}. {fix}")
    fix = "Check its authToken." if delivery.status in (401, 403) else "Check its endpointUrl, and that it is running."
    return CallError("tool", f"{owner} could not connect to {config.endpoint_url}: {cause}. {fix}")


def _is_in_doubt(error: Exception, delivery: Delivery) -> bool:
    if delivery.was_turned_away:
        return delivery.status in IN_DOUBT_STATUSES
    if isinstance(error, ConnectionClosedError):
        # With a status, what failed to connect was an attempt to resume the answer.
        return delivery.status is not None or not isinstance(error.__cause__, NEVER_SENT)
    if isinstance(error, MCPError):
        # After a 2xx, "invalid request" is the SDK's name for an answer that is not MCP.
        return error.code in ANSWER_LOST or (error.code == types.INVALID_REQUEST and delivery.status is not None)
    return True


def _cause(error: BaseException, delivery: Delivery) -> str:
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, ConnectionClosedError) and error.__cause__:
        error = error.__cause__
    said = (str(error) or type(error).__name__).rstrip(".")
    return f"{said} (HTTP {delivery.status})" if delivery.was_turned_away else said
