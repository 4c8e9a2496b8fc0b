import hmac

import pytest

from editor.rest.problems import Refusal
from editor.triggers.webhooks import signatures

SENT_AT = 1614265330
_STRIPES = hmac.digest(b"whsec_abc", b"1614265330.{}", "sha256").hex()
# GitHub's and Standard Webhooks' are the examples that they publish.
SIGNED = {
    "github": (
        "It's a Secret to Everybody",
        {"x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"},
        b"Hello, World!",
    ),
    "standard": (
        "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
        {
            "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
            "webhook-timestamp": str(SENT_AT),
            "webhook-signature": "v1,b2xkZXI= v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
        },
        b'{"test": 2432232314}',
    ),
    "stripe": ("whsec_abc", {"stripe-signature": f"t={SENT_AT},v1=0ld,v1={_STRIPES},v0=0"}, b"{}"),
}


@pytest.fixture
def verdict(monkeypatch):
    def verdict(style, secret, headers, body, *, later=0):
        monkeypatch.setattr(signatures.time, "time", lambda: SENT_AT + later)
        try:
            return signatures.verify(style, secret, headers, body) or "good"
        except Refusal as refusal:
            return refusal.code

    return verdict


@pytest.mark.parametrize("style", SIGNED)
def test_only_the_signed_body_with_all_its_headers_passes(verdict, style):
    secret, headers, body = SIGNED[style]

    assert verdict(style, secret, headers, body) == "good"
    assert verdict(style, secret, headers, body + b" ") == "bad-signature"
    for name in headers:
        assert {verdict(style, secret, headers | {name: text}, body) for text in ("", "é")} == {"bad-signature"}


@pytest.mark.parametrize("style", ["stripe", "standard"])
def test_a_signature_is_good_for_five_minutes_either_way(verdict, style):
    verdicts = [verdict(style, *SIGNED[style], later=seconds) for seconds in (-301, -300, 300, 301)]

    assert verdicts == ["stale-signature", "good", "good", "stale-signature"]
