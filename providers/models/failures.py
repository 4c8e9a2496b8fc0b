"""A model's failures: what kind each is, whether trying again may help, and what to do about it in plain words."""

import re
from dataclasses import dataclass
from typing import Literal

from runtime.errors import CallError

Kind = Literal[
    "key", "quota", "busy", "model", "address", "unreachable", "server", "too-long", "rejected", "reply", "setup"
]
PASSING: tuple[Kind, ...] = ("busy", "unreachable", "server")
NOT_THE_PROVIDERS: tuple[Kind, ...] = ("model", "too-long", "rejected", "reply")

HEADLINES: dict[Kind, str] = {
    "key": "did not accept the API key",
    "quota": "says that the account is out of credit or quota",
    "busy": "is limiting the rate of calls",
    "model": "does not have that model",
    "address": "has no model API at its address",
    "server": "gave no usable reply",
    "too-long": "says that the request is too long",
    "rejected": "refused the request",
}
FIXES: dict[Kind, str] = {
    "key": "Check the key, and that it may use this model.",
    "quota": "Add credit to the account, or give the role a `fallback`.",
    "busy": "Limit the provider's calls at once, or give the role a `fallback`.",
    "model": "Check the model name.",
    "address": "Check the base URL.",
    "server": "Give the role more `retries` or a `fallback`.",
    "too-long": "Send less input or history, or use a model with a larger context.",
    "rejected": "Check the role's settings, and that the model supports what the node asks.",
}
NO_CONNECTION = "no connection was made. Check the address, and that the server is running."
_BAD_KEY = re.compile(r"api.?key.{0,12}(not valid|invalid|expired)|(invalid|incorrect).{0,3}api.?key", re.I)
_NO_CREDIT = re.compile(r"insufficient.(quota|balance|credit|funds)|credit.balance|billing_|spend.limit|PerDay", re.I)
_TOO_LONG = re.compile(r"context.(length|size|window)|(prompt|input) is too long|input token count", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|(model|deployment).{0,120}(not.?found|not exist)|(unknown|invalid|valid) model", re.I
)


class Failure(CallError):
    def __init__(self, kind: Kind, message: str, retry_after: float | None = None) -> None:
        super().__init__("model", message)
        self.kind, self.retry_after = kind, retry_after


@dataclass(frozen=True, slots=True)
class Callee:
    """Who a failure is told of."""

    provider: str
    address: str | None = None
    model: str | None = None

    def failure(self, kind: Kind, said: str, status: int | None = None, retry_after: float | None = None) -> Failure:
        about = ", ".join(str(fact) for fact in (self.model, status and f"HTTP {status}") if fact)
        headline = HEADLINES.get(kind, "could not be reached")
        if self.address and kind in ("address", "unreachable"):
            headline = f"{headline.removesuffix(' at its address')} at {self.address}"
        cause = f"{headline} ({about})" if about else headline
        return Failure(kind, f'Provider "{self.provider}" {cause}: {said}. {FIXES.get(kind, "")}'.strip(), retry_after)

    def explain(self, error: Exception) -> Failure:
        import httpx2
        from pydantic_ai import exceptions as library

        from providers.http.diagnosis import network_diagnosis
        from providers.models.refusals import NotAnApi, Refused, refusal_of

        match error:
            case Failure():
                return error
            case httpx2.HTTPStatusError():
                return self.explain(refusal_of(error.response))
            case Refused():
                kind = _kind_of(error.status, str(error.body))
                return self.failure(kind, error.said, error.status, error.retry_after)
            case library.ModelHTTPError():
                return self.explain(Refused(error.status_code, error.body, error.retry_after))
            case NotAnApi() | httpx2.InvalidURL() | httpx2.UnsupportedProtocol():
                return self.failure("address", str(error) or "what answered is something else, such as a web page")
            case httpx2.ConnectError() | httpx2.ConnectTimeout() | library.ModelConnectionError(phase="connect"):
                return self.failure("unreachable", (network_diagnosis(error) or NO_CONNECTION).rstrip("."))
            case httpx2.LocalProtocolError() | UnicodeEncodeError():
                return self.failure("key", "the key or a header has a character that cannot be sent")
            case library.ModelRequestRejectedError() | library.UserError() | NotImplementedError():
                return self.failure("rejected", str(error).rstrip("."))
        return self.failure("server", (str(error) or type(error).__name__).rstrip("."))


def _kind_of(status: int | None, body: str) -> Kind:
    if status == 402 or _NO_CREDIT.search(body):
        return "quota"
    if status == 429:
        return "busy"
    if status in (401, 403) or _BAD_KEY.search(body):
        return "key"
    if status == 413 or _TOO_LONG.search(body):
        return "too-long"
    if status is None or status in (408, 409) or status >= 500:
        return "server"
    if _NO_MODEL.search(body) or (status == 404 and "model" in body.lower()):
        return "model"
    return "address" if status in (404, 405) or status < 400 else "rejected"
