"""What a failed MCP request means, above all whether the server may have acted on it."""

from contextvars import ContextVar
from dataclasses import dataclass

import httpx2
import mcp_types as types
from mcp.client.oauth import OAuthError
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from providers.config.toolsets import McpHttp, McpStdio
from providers.http.diagnosis import network_diagnosis
from providers.http.exchange import IN_DOUBT_STATUSES
from providers.http.transport import NEVER_SENT
from providers.tools.mcp.oauth import explain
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


def cannot_connect(
    owner: str, config: McpHttp | McpStdio, error: BaseException, delivery: Delivery, printed: str
) -> CallError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, OAuthError):
        return CallError("tool", explain(owner, error))
    if isinstance(config, McpStdio):
        cause = "it stopped before it answered" if isinstance(error, ConnectionClosedError) else _cause(error, delivery)
        said = f" It printed: {printed}" if printed else ""
        return CallError(
            "tool", f"{owner} could not start {config.command}: {cause}. Check its command, args and cwd.{said}"
        )
    return CallError(
        "tool", f"{owner} could not connect to {config.endpoint_url}: {_diagnosis(config, error, delivery)}"
    )


def _diagnosis(config: McpHttp, error: BaseException, delivery: Delivery) -> str:
    match status := delivery.status:
        case None:
            return network_diagnosis(error) or f"{_cause(error, delivery)}. Check its endpointUrl."
        case 401 | 403:
            has_none = not (config.auth_token or config.headers or config.oauth)
            fix = "Give it an authToken, or turn on OAuth." if has_none else "Check its authToken and headers."
            return f"the server refused access (HTTP {status}). {fix}"
        case 404 | 405:
            fix = "Check the path of its endpointUrl, which often ends in /mcp. The older /sse kind is not supported."
            return f"there is no MCP server at that path (HTTP {status}). {fix}"
        case _ if status >= 500:
            return f"the server, or a gateway before it, is failing (HTTP {status}). Look at its log."
        case _ if status >= 300:
            return f"{_cause(error, delivery)}. Check its endpointUrl."
    return f"something answers there, but {_cause(error, delivery)}. Check its endpointUrl."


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
    if " validation error" in said:
        # pydantic quotes the answer cut short, which is unreadable and could hold half a secret.
        said = "its answer is not valid MCP"
    return f"{said} (HTTP {delivery.status})" if delivery.was_turned_away else said
