import re
import threading
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.test import Client

from editor.accounts.models import User
from editor.rest.problems import Refusal
from editor.signin.resetting import let_back_in
from tests.support.services import free_port
from tests.support.signing_in import NEW_PASSWORD, TWICE, audited, confirm, sign_in, signed_in, turn_on_totp, who

pytestmark = pytest.mark.usefixtures("ada")

SITE = "https://flows.example.com"
SPENT = "This link no longer works"


@pytest.fixture
def mails(mails, settings):
    settings.PUBLIC_URL = SITE
    return mails


def ask(address="ada@example.com", **options):
    page = Client().post("/accounts/password/reset/", {"email": address}, follow=True, **options)
    for thread in threading.enumerate():
        if thread.name == "reset-mail":
            thread.join()
    return page


def link_in(mail):
    return re.search(r"http\S+", mail.get_content())[0]


def choose_password(link):
    client = Client()
    return client.post(client.get(link.removeprefix(SITE))["Location"], TWICE, follow=True)


def test_a_mailed_link_sets_the_password_once_and_lifts_the_lock(mails, client):
    old_session = signed_in()
    for _ in range(5):
        sign_in(client, password="forgotten")
    ask("ADA@example.com")
    (mail,) = mails

    assert mail["To"] == "Ada@example.com"
    assert "Your password is set" in choose_password(link_in(mail)).text
    assert SPENT in client.get(link_in(mail).removeprefix(SITE)).text
    assert (who(old_session), who(signed_in(password=NEW_PASSWORD))) == (None, "ada")
    assert "password-reset" in audited()


def test_the_link_is_never_made_from_the_request(mails, settings):
    settings.ALLOWED_HOSTS = ["*"]
    ask(headers={"Host": "elsewhere.example.com", "X-Forwarded-Host": "elsewhere.example.com"})
    assert link_in(mails.pop()).startswith(f"{SITE}/accounts/")

    settings.PUBLIC_URL = ""
    assert "flowyard user reset" in ask().text
    assert mails == []


@pytest.mark.parametrize("change", [{"email": "new@example.com"}, {"is_active": False}, {"password": "!sso-only"}])
def test_an_address_that_may_not_reset_gets_the_same_page_and_no_mail(mails, change):
    known = ask().text
    User.objects.update(**change)

    assert ask().text == known
    assert len(mails) == 1


def test_a_link_dies_with_its_address_or_after_an_hour(mails, client, monkeypatch):
    ask()
    path = link_in(mails[0]).removeprefix(SITE)
    User.objects.update(email="new@example.com")
    assert SPENT in client.get(path).text

    User.objects.update(email="Ada@example.com")
    assert client.get(path).status_code == 302
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda _: datetime.now() + timedelta(minutes=61))  # noqa: DTZ005
    assert SPENT in client.get(path).text


@pytest.mark.parametrize("key", ["1-wrong", "zzzzzzzzzzzz-a-b", "1-set-password", "1-%00"])
def test_a_made_up_link_sets_nothing(client, key):
    assert SPENT in client.post(f"/accounts/password/reset/key/{key}/", TWICE).text


def test_an_address_is_mailed_five_times_an_hour_at_most(mails):
    assert [ask().status_code for _ in range(6)] == [200] * 5 + [429]
    assert len(mails) == 5


def test_a_mail_server_that_is_down_shows_in_the_log_alone(mails, monkeypatch, caplog):
    monkeypatch.setenv("FLOWYARD_SMTP_URL", f"smtp://127.0.0.1:{free_port()}")

    assert "Check your mail" in ask().text
    assert "reset link of ada was not mailed" in caplog.text


def test_a_reset_leaves_the_second_factor_unless_the_operator_drops_it():
    turn_on_totp(signed_in())

    choose_password(let_back_in("ada", drop_second_factor=False))
    assert who(signed_in(password=NEW_PASSWORD)) is None

    let_back_in("ada", drop_second_factor=True)
    assert who(signed_in(password=NEW_PASSWORD)) == "ada"
    assert audited()[-3:] == ["reset-link-made", "two-factor-off", "signed-in"]
    with pytest.raises(Refusal, match='no user "Ada"'):
        let_back_in("Ada", drop_second_factor=False)


def test_moving_the_address_needs_the_password_again(mails):
    client = signed_in()
    client.post("/accounts/address/", {"email": "new@example.com"})
    assert User.objects.get().email == "Ada@example.com"

    confirm(client)
    assert client.post("/accounts/address/", {"email": "not an address"}).context["form"].errors
    client.post("/accounts/address/", {"email": "new@example.com"})
    ask("new@example.com")

    assert (mails[0]["To"], audited()[-1]) == ("new@example.com", "address-changed")
