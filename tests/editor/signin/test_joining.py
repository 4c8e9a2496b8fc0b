import pytest
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from editor.accounts.models import User
from tests.support.signing_in import NEW_PASSWORD, TWICE, signed_in, through_provider, who


@pytest.fixture
def invited(api):
    """Makes browsers that have all opened the same invitation."""
    link = api.post("/invitations", {"role": "editor", "email": "new@example.com"}).json()["url"]

    def browser():
        client = Client()
        assert client.get(link).status_code == 200
        return client

    return browser


def sign_up(client, username):
    return client.post("/accounts/signup/", {"username": username, "address": "own@example.com", **TWICE}, follow=True)


def test_nobody_signs_up_without_an_invitation(db, client):
    assert "You need an invitation" in sign_up(client, "stranger").text
    assert not User.objects.exists()


def test_an_invitation_makes_one_account_with_its_role_and_an_address_that_the_inviter_did_not_choose(invited):
    first, second = invited(), invited()
    sign_up(first, "grace")

    assert first.get("/api/v1/me").json()["role"] == "editor"
    assert who(signed_in("grace", NEW_PASSWORD)) == "grace"
    assert User.objects.values_list("email", "is_superuser").get(username="grace") == ("own@example.com", False)
    assert "You need an invitation" in sign_up(second, "second").text


@pytest.mark.parametrize("username", ["operator", "Operator", "\uff4fperator", "admin", "two words", ""])
def test_a_name_that_could_pass_for_another_is_refused_and_the_invitation_kept(invited, username):
    client = invited()
    assert sign_up(client, username).context["form"].errors["username"]

    sign_up(client, "grace")
    assert who(client) == "grace"


@pytest.mark.parametrize(("is_verified", "address"), [(True, "ada@example.com"), (False, "")])
def test_an_invited_identity_gets_an_account_of_its_own_with_no_password(invited, provider, is_verified, address):
    provider.person["email_verified"] = is_verified
    first, second = invited(), invited()
    through_provider(first)

    user = SocialAccount.objects.get().user
    assert (user.username != "ada", user.email, user.has_usable_password()) == (True, address, False)
    assert who(first) == user.username
    assert "no password here" in first.get("/accounts/password/change/", follow=True).text
    only_way = first.post("/accounts/oidc/disconnect/", {"account": SocialAccount.objects.get().pk}, follow=True)
    assert "cannot be disconnected" in only_way.text

    provider.person["sub"] = "1002"
    assert "No Flowyard account" in through_provider(second).text
