from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from editor.accounts.models import User
from editor.accounts.services import create_user
from editor.audit.models import AuditEntry
from editor.signin.models import CacheEntry
from editor.signin.tidying import forget_expired_sign_ins
from tests.support.api import PASSWORD
from tests.support.signing_in import NEW_PASSWORD, TWICE, audited, sign_in, signed_in, who

pytestmark = pytest.mark.usefixtures("ada")

WRONG, THROTTLED = "The username or password is wrong.", "Too many failed attempts"


def test_signing_in_and_out_is_audited(client):
    sign_in(client, password="not it")
    sign_in(client, REMOTE_ADDR="192.0.2.7")
    assert client.get("/accounts/logout/").status_code == 405
    assert who(client) == "ada"
    client.post("/accounts/logout/")

    assert who(client) is None
    assert audited() == ["password-refused", "signed-in", "signed-out"]
    assert AuditEntry.objects.get(action="account.signed-in").details == {"address": "192.0.2.7", "method": "password"}


def test_a_refusal_does_not_tell_whether_the_user_exists(client, workspace):
    create_user(workspace, "gone", PASSWORD, "viewer")
    User.objects.filter(username="gone").update(is_active=False)

    for attempt in [("ada", "not it"), ("nobody", PASSWORD), ("gone", PASSWORD)]:
        assert WRONG in sign_in(client, *attempt).text


@pytest.mark.parametrize("username", ["", "a\0b", "x" * 5000, "<b>ada</b>"])
def test_an_odd_username_is_a_plain_refusal(client, username):
    page = sign_in(client, username)

    assert (page.status_code, who(client), "<b>" in page.text) == (200, None, False)


@pytest.mark.parametrize("target", ["https://example.com/", "//example.com", "http://localhost:1/", "javascript:1"])
def test_signing_in_leads_to_no_other_site(client, target):
    assert client.post("/accounts/login/", {"username": "ada", "password": PASSWORD, "next": target})["Location"] == "/"


def guess(times, addresses):
    for number in range(times):
        assert WRONG in sign_in(Client(), password="not it", REMOTE_ADDR=f"192.0.2.{number % addresses}").text


def test_five_failures_lock_a_name_at_their_own_address_only(client):
    guess(5, addresses=1)

    assert THROTTLED in sign_in(client, REMOTE_ADDR="192.0.2.0").text
    assert who(signed_in()) == "ada"


def test_a_browser_that_has_signed_in_has_a_count_of_its_own(workspace):
    create_user(workspace, "bob", PASSWORD, "viewer")
    own, bobs = signed_in(), signed_in("bob")
    for browser in (own, bobs):
        browser.post("/accounts/logout/")
    guess(20, addresses=4)

    assert THROTTLED in sign_in(bobs).text
    sign_in(own)
    assert who(own) == "ada"

    own.post("/accounts/logout/")
    for number in range(5):
        assert WRONG in sign_in(own, password="not it", REMOTE_ADDR=f"198.51.100.{number}").text
    assert THROTTLED in sign_in(own).text


def test_twenty_failures_lock_a_name_in_new_browsers_for_five_minutes(client, workspace, monkeypatch):
    create_user(workspace, "bob", PASSWORD, "viewer")
    guess(20, addresses=20)

    assert THROTTLED in sign_in(client).text
    assert who(signed_in("bob")) == "bob"

    later = timezone.now().timestamp() + 301
    monkeypatch.setattr("time.time", lambda: later)
    assert who(signed_in()) == "ada"


@pytest.mark.parametrize(("proxies", "neighbour_gets_in"), [("0", False), ("1", True)])
def test_an_address_is_throttled_whatever_it_claims_to_forward(client, monkeypatch, proxies, neighbour_gets_in):
    monkeypatch.setenv("FLOWYARD_PROXIES", proxies)
    for number in range(10):
        sign_in(client, f"guess-{number}", headers={"X-Forwarded-For": f"198.51.100.{number}, 192.0.2.1"})

    assert THROTTLED in sign_in(client, headers={"X-Forwarded-For": "198.51.100.99, 192.0.2.1"}).text
    sign_in(client, headers={"X-Forwarded-For": "192.0.2.2"})
    assert bool(who(client)) == neighbour_gets_in


def test_changing_the_password_needs_the_old_one_and_signs_other_browsers_out():
    here, elsewhere = signed_in(), signed_in()

    assert "not your current" in here.post("/accounts/password/change/", {"oldpassword": "not it", **TWICE}).text
    short = {"oldpassword": PASSWORD, "password1": "short", "password2": "short"}
    assert "too short" in here.post("/accounts/password/change/", short).text
    done = here.post("/accounts/password/change/", {"oldpassword": PASSWORD, **TWICE}, follow=True)

    assert "Your password is changed" in done.text
    assert (who(here), who(elsewhere), who(signed_in(password=NEW_PASSWORD))) == ("ada", None, "ada")
    assert "password-changed" in audited()


def test_a_form_from_another_site_is_refused():
    client = Client(enforce_csrf_checks=True)
    token = client.get("/accounts/login/").cookies["csrftoken"].value
    form = {"username": "ada", "password": PASSWORD, "csrfmiddlewaretoken": token}

    assert sign_in(client).status_code == 403
    assert client.post("/accounts/login/", form, headers={"Origin": "https://example.com"}).status_code == 403
    assert client.post("/accounts/login/", form).status_code == 302


def test_only_expired_sessions_and_counts_are_forgotten():
    stale = signed_in()
    for rows, column in [(Session.objects, "expire_date"), (CacheEntry.objects, "expires")]:
        assert rows.update(**{column: timezone.now() - timedelta(seconds=5)})
    fresh = signed_in()
    CacheEntry.objects.create(cache_key="stale", expires=timezone.now() - timedelta(seconds=5))

    forget_expired_sign_ins()

    assert (Session.objects.count(), who(fresh), who(stale)) == (1, "ada", None)
    assert CacheEntry.objects.exists()
    assert not CacheEntry.objects.filter(cache_key="stale").exists()
