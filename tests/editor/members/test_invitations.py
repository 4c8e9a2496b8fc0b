from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from editor.accounts.models import User
from editor.audit.models import AuditEntry
from editor.members.models import Invitation
from tests.editor.signin.test_resetting import mails  # noqa: F401
from tests.support.api import PASSWORD
from tests.support.documents import refusal
from tests.support.services import free_port


def link(api, **fields):
    return urlsplit(api.post("/invitations", {"role": "editor", **fields}).json()["url"]).path


def sign_up(browser, name):
    return browser.post("/accounts/signup/", {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_a_link_makes_one_account_however_many_have_opened_it(api):
    api.post("/groups", {"name": "finance"})
    path, first, second = link(api, groups=["finance"], email="new@example.com"), Client(), Client()
    assert [browser.get(path).status_code for browser in (first, second)] == [200, 200]

    sign_up(first, "newcomer")
    sign_up(second, "latecomer")

    me = first.get("/api/v1/me").json()
    assert (me["role"], me["groups"], me["isOperator"]) == ("editor", ["finance"], False)
    assert dict(User.objects.values_list("username", "email")) == {"operator": "", "newcomer": ""}
    assert second.get(path).status_code == 410


def test_an_existing_user_joins_by_a_post_and_lands_in_that_workspace(api, outsider, browser_of):
    path, browser = link(api), browser_of("outsider")
    browser.get(path)
    assert browser.get("/api/v1/me").json()["workspace"] == "other"

    browser.post(path)

    me = browser.get("/api/v1/me").json()
    assert (me["workspace"], me["role"]) == ("default", "editor")
    assert outsider.get("/me").json()["workspace"] == "other"


def test_a_member_who_opens_a_link_neither_changes_nor_uses_it(api, browser_of):
    path, browser = link(api, role="admin"), browser_of("reader", "viewer")

    browser.post(path)

    assert (browser.get("/api/v1/me").json()["role"], Invitation.objects.count()) == ("viewer", 1)


@pytest.mark.parametrize(
    "end",
    [
        lambda api: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda api: api.delete(f"/invitations/{Invitation.objects.get().pk}"),
        lambda api: link(api, email="NEW@example.com"),
        lambda api: api.patch("/members/admin-user", {"role": "deployer"}),
        lambda api: api.delete("/members/admin-user"),
        lambda api: api.patch("/users/admin-user", {"active": False}),
    ],
    ids=["expired", "revoked", "replaced", "author lowered", "author removed", "author deactivated"],
)
def test_a_link_stops_working(api, api_as, client, end):
    client.get(path := link(api_as("admin"), email="new@example.com"))

    end(api)
    sign_up(client, "newcomer")

    assert (client.get(path).status_code, User.objects.filter(username="newcomer").exists()) == (410, False)


def test_the_link_is_mailed_and_stored_nowhere(api, mails):  # noqa: F811
    made = api.post("/invitations", {"role": "viewer", "email": "new@example.com"}).json()

    assert (made["mailed"], mails[0]["To"]) == (True, "new@example.com")
    assert made["url"] in mails[0].get_content()
    assert made["url"].split("/")[-2] not in str([*Invitation.objects.values(), *AuditEntry.objects.values()])


def test_a_link_that_cannot_be_mailed_is_still_given(api, client, monkeypatch):
    monkeypatch.setenv("FLOWYARD_SMTP_URL", f"smtp://127.0.0.1:{free_port()}")
    monkeypatch.setenv("FLOWYARD_MAIL_FROM", "flowyard@example.com")

    made = api.post("/invitations", {"role": "viewer", "email": "new@example.com"}).json()

    assert (made["mailed"], bool(made["mailError"]), client.get(made["url"]).status_code) == (False, True, 200)


def test_a_bad_invitation_is_refused(api):
    User.objects.update(email="operator@example.com")

    def invite(**fields):
        return refusal(api.post("/invitations", {"role": "viewer", **fields}))[1]

    assert invite(email="a@example.com\nBcc: b@example.com") == invite(days=31) == "invalid-request"
    assert (invite(groups=["nobody"]), invite(email="Operator@example.com")) == ("unknown-name", "already-member")
    assert not Invitation.objects.exists()
