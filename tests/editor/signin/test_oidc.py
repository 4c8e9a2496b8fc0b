import pytest
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from editor.accounts.models import User
from tests.support.identity_provider import IdentityProvider
from tests.support.signing_in import (
    audited,
    callback_for,
    code_for,
    confirm,
    signed_in,
    through_provider,
    turn_on_totp,
    who,
)
from tests.support.web_server import Page

UNKNOWN, FAILED = "No Flowyard account is connected", "Signing in with Example ID failed"


@pytest.fixture
def connected(provider):
    """Ada's browser, in which she has connected her identity."""
    through_provider(client := signed_in(), process="connect")
    assert not SocialAccount.objects.exists()
    assert "Single sign-on is connected" in confirm(client).text
    return client


def test_without_a_provider_there_is_no_such_sign_in(db, client):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert client.post("/accounts/oidc/login/").status_code == client.get("/accounts/oidc/callback/").status_code == 404


def test_a_connected_identity_signs_in_until_it_is_disconnected(connected, client):
    assert through_provider(client, next="/inbox").request["PATH_INFO"] == "/inbox"
    assert who(client) == "ada"

    connected.post("/accounts/oidc/disconnect/", {"account": SocialAccount.objects.get().pk})
    assert UNKNOWN in through_provider(Client()).text
    assert audited() == ["signed-in", "sso-connected", "signed-in", "sso-disconnected"]


@pytest.mark.parametrize("is_verified", [False, True])
def test_the_same_address_and_name_neither_take_an_account_over_nor_make_one(provider, client, is_verified):
    provider.person |= {"email": "Ada@example.com", "email_verified": is_verified}

    assert UNKNOWN in through_provider(client).text
    assert (who(client), User.objects.count(), SocialAccount.objects.count()) == (None, 1, 0)


def test_the_same_subject_at_another_provider_is_someone_else(connected, client, use):
    with IdentityProvider() as successor:
        use(successor)
        assert UNKNOWN in through_provider(client).text


def test_the_second_factor_is_still_asked_for(connected, client):
    secret, _ = turn_on_totp(connected)

    through_provider(client)
    assert who(client) is None
    client.post("/accounts/2fa/authenticate/", {"code": code_for(secret)})
    assert who(client) == "ada"


def test_an_inactive_user_stays_out(connected, client):
    User.objects.update(is_active=False)

    assert "turned off" in through_provider(client).text
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize("claims", [{"aud": "another-client"}, {"iss": "https://id.example.com"}, {"exp": 1}])
def test_a_token_that_is_not_for_this_sign_in_is_refused(connected, provider, client, claims):
    provider.token_claims = claims

    assert FAILED in through_provider(client).text
    assert who(client) is None


def test_only_the_browser_that_began_can_finish(connected, client):
    assert FAILED in client.get(callback_for(Client()), follow=True).text
    assert who(client) is None


def test_a_refusal_or_a_broken_provider_is_explained(provider, client, caplog):
    declined = callback_for(client).replace("code=", "error=access_denied&was=")
    assert "was cancelled" in client.get(declined, follow=True).text

    provider.answer = lambda _: Page(status=503)
    assert FAILED in client.post("/accounts/oidc/login/", follow=True).text
    assert "503" in caplog.text


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"FLOWYARD_OIDC_CLIENT_SECRET": ""}, "Set FLOWYARD_OIDC_CLIENT_SECRET too"),
        ({"FLOWYARD_OIDC_ISSUER": "http://id.example.com"}, "an https address"),
        ({"FLOWYARD_OIDC_ISSUER": "http://localhost.example.com"}, "an https address"),
    ],
)
def test_a_wrong_setting_is_named(provider, use, variables, complaint):
    provider.environment |= variables
    with pytest.raises(ImproperlyConfigured, match=complaint):
        use(provider)
