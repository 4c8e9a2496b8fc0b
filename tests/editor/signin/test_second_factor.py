import time

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session

from editor.connections.rotation import reseal
from tests.support.api import PASSWORD
from tests.support.signing_in import audited, code_for, confirm, signed_in, turn_on_totp, who

ASK = "/accounts/2fa/authenticate/"


@pytest.fixture
def factors(ada):
    return turn_on_totp(signed_in())


def with_code(code):
    (client := signed_in()).post(ASK, {"code": code})
    return client


def test_the_password_alone_opens_nothing(factors):
    client = signed_in()

    for path in ("/", "/admin/", "/admin/login/", "/accounts/", "/accounts/2fa/codes/", "/api/v1/docs"):
        assert client.get(path, follow=True).request["PATH_INFO"] == ASK
    for path in (ASK, "/admin/login/"):
        client.post(path, {"username": "ada", "password": PASSWORD, "credential": "{}"})
    assert who(client) is None

    client.post("/accounts/logout/")
    assert client.get("/accounts/login/").status_code == 200


def test_a_code_and_a_recovery_code_each_work_once(factors):
    secret, codes = factors
    code = code_for(secret)

    assert who(with_code(code_for(secret, time.time() - 120))) is None
    assert [who(with_code(each)) for each in (code, code, codes[0], codes[0])] == ["ada", None, "ada", None]
    assert "8 left" in with_code(codes[1]).get("/accounts/").text
    assert {"code-refused", "recovery-code-used"} <= set(audited())


def test_guessing_is_throttled_although_the_password_is_right_each_time(factors):
    for _ in range(5):
        with_code("guess")

    assert "Too many failed attempts" in signed_in().post(ASK, {"code": code_for(factors[0])}).text


def test_changing_it_needs_the_password_again(factors):
    client = with_code(factors[1][0])
    for page in ("deactivate/", "codes/", "codes/renew/", "codes/download/"):
        assert client.get(f"/accounts/2fa/{page}")["Location"].startswith("/accounts/reauthenticate/")

    confirm(client)
    assert client.get("/accounts/2fa/codes/download/").text.split() == factors[1][1:]
    client.post("/accounts/2fa/codes/renew/")
    assert who(with_code(factors[1][1])) is None
    client.post("/accounts/2fa/deactivate/")

    assert "two-factor-off" in audited()
    assert who(signed_in()) == "ada"


def test_secrets_are_encrypted_and_follow_a_rotated_key(factors, settings):
    secret, codes = factors
    stored = [row.data.get("secret") or row.data["seed"] for row in Authenticator.objects.all()]
    assert [text[:5] for text in stored] == ["gAAAA"] * 2
    assert secret not in str([session.get_decoded() for session in Session.objects.all()])

    old_key, settings.SECRET_KEY = settings.SECRET_KEY, "the next key"
    assert "key has changed" in signed_in().post(ASK, {"code": code_for(secret)}).text
    settings.SECRET_KEY_FALLBACKS = [old_key]
    assert not reseal().unreadable
    settings.SECRET_KEY_FALLBACKS = []

    assert [who(with_code(code)) for code in (code_for(secret), codes[0])] == ["ada", "ada"]


def test_turning_it_on_and_renewing_the_codes_are_audited(transactional_db, ada):
    turn_on_totp(client := signed_in())
    client.post("/accounts/2fa/codes/renew/")

    assert audited() == ["signed-in", "two-factor-on", "recovery-codes-renewed"]
