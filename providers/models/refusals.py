"""A provider's "no", from the many shapes that it comes in."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING

from runtime.language.data import Json

if TYPE_CHECKING:
    import httpx2

STATUS_OF_TYPE = {"invalid_request_error": 400, "rate_limit_exceeded": 429, "rate_limit_error": 429}


class Refused(Exception):
    """`status` is None for a stream that failed without giving one."""

    def __init__(self, status: int | None, body: Json, retry_after: float | None = None) -> None:
        super().__init__(status)
        self.status, self.body, self.retry_after = status, body, retry_after

    @property
    def said(self) -> str:
        return words_of(self.body)


class NotAnApi(Exception):
    """Something answered, but not as a model's API does."""


def refusal_of(response: "httpx2.Response") -> Refused:
    body: Json = "a web page" if "html" in response.headers.get("content-type", "") else response.text
    with suppress(ValueError):
        body = response.json()
    if response.is_redirect:
        body = f"it has moved to {response.headers.get('location')}"
    return Refused(response.status_code, body, _retry_after(response.headers))


def refusal_in(document: Json) -> Refused:
    """An error inside a response whose own status was 200."""
    error = document.get("error") or document if isinstance(document, dict) else None
    if not isinstance(error, dict):
        return Refused(None, document)
    codes = [str(error.get(key)) for key in ("code", "status", "status_code", "type")]
    statuses = (int(code) if code.isdecimal() else STATUS_OF_TYPE.get(code, 0) for code in codes)
    return Refused(next((status for status in statuses if 400 <= status < 600), None), document)


def words_of(body: Json) -> str:
    match body:
        case {"message": message, "metadata": {"raw": cause}}:
            return f"{words_of(message)}: {words_of(cause)}"
        case {"message": inner} if inner:
            return words_of(inner)
        case {"error": inner} | {"detail": inner} | [dict(inner)] if inner:
            return words_of(inner)
    return str(body or "no details").strip().rstrip(".")


def _retry_after(headers: "httpx2.Headers") -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
