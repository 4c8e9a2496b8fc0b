"""HMAC-SHA256 signatures, as GitHub, Stripe and Standard Webhooks make them."""

import hmac
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping

from editor.rest.problems import Refusal
from editor.triggers.shapes import SignatureStyle

TOLERANCE_SECONDS = 300


def check_secret(style: SignatureStyle | None, secret: str) -> None:
    try:
        if style and (_standard_key(secret) if style == "standard" else secret):
            return
        fault = "It is empty." if style else "It would not be used. Also set `signature`."
    except ValueError:
        fault = "A Standard Webhooks secret is base64, usually after whsec_. Copy it from the sender."
    raise Refusal(422, "invalid-request", f"signingSecret: {fault}")


def verify(style: SignatureStyle, secret: str, headers: Mapping[str, str], body: bytes) -> None:
    """`headers` has its names in lower case."""
    {"github": _github, "stripe": _stripe, "standard": _standard}[style](secret, headers, body)


def _github(secret: str, headers: Mapping[str, str], body: bytes) -> None:
    expected = f"sha256={hmac.digest(secret.encode(), body, 'sha256').hex()}"
    _require_among(expected, [_header(headers, "x-hub-signature-256")])


def _stripe(secret: str, headers: Mapping[str, str], body: bytes) -> None:
    """The key is the whole secret, `whsec_` included. While one is being replaced, there are several `v1`."""
    parts = [part.strip() for part in _header(headers, "stripe-signature").split(",")]
    sent_at = next((part[2:] for part in parts if part.startswith("t=")), "")
    _require_among(f"v1={hmac.digest(secret.encode(), f'{sent_at}.'.encode() + body, 'sha256').hex()}", parts)
    _require_recent(sent_at)


def _standard(secret: str, headers: Mapping[str, str], body: bytes) -> None:
    message_id, sent_at, signatures = (_header(headers, f"webhook-{name}") for name in ("id", "timestamp", "signature"))
    signature = hmac.digest(_standard_key(secret), f"{message_id}.{sent_at}.".encode() + body, "sha256")
    _require_among(f"v1,{b64encode(signature).decode()}", signatures.split())
    _require_recent(sent_at)


def _standard_key(secret: str) -> bytes:
    text = secret.removeprefix("whsec_").rstrip("=")
    return b64decode(text + "=" * (-len(text) % 4), validate=True)


def _header(headers: Mapping[str, str], name: str) -> str:
    if not headers.get(name):
        raise Refusal(401, "bad-signature", f"The header {name} is missing. Set the signing secret at the sender.")
    return headers[name]


def _require_among(expected: str, given: Iterable[str]) -> None:
    if not any(hmac.compare_digest(expected.encode(), each.encode()) for each in given):
        detail = "The signature does not match the body. Check that both sides have the same signing secret."
        raise Refusal(401, "bad-signature", detail)


def _require_recent(sent_at: str) -> None:
    if not (sent_at.isdecimal() and len(sent_at) < 15 and abs(time.time() - int(sent_at)) <= TOLERANCE_SECONDS):
        detail = f"The signature's time is over {TOLERANCE_SECONDS} seconds from the server's. Sign it again."
        raise Refusal(401, "stale-signature", detail)
