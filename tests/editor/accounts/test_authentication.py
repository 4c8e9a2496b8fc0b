import pytest
from django.test import Client, RequestFactory

from editor.accounts.authentication import BearerOrSession, actor_for_token
from editor.accounts.models import Membership, Token, User
from editor.accounts.services import default_workspace
from editor.db.calls import in_database
from editor.rest.problems import Refusal
from tests.support.api import PASSWORD, Api
from tests.support.documents import refusal


def test_health_needs_no_token(client, db):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_a_token_is_resolved_in_one_query_and_stored_only_as_a_digest(api, django_assert_num_queries):
    with django_assert_num_queries(1):
        actor = actor_for_token(api.token)

    assert (actor.names, actor.is_agent) == (("operator", "admin"), False)
    assert api.token not in str(list(Token.objects.values()))


@pytest.mark.parametrize(
    "revoke",
    [
        lambda: Token.objects.all().delete(),
        lambda: Membership.objects.all().delete(),
        lambda: User.objects.update(is_active=False),
    ],
)
def test_a_revoked_token_stops_working_at_once(api, revoke):
    assert api.get("/me").status_code == 200
    revoke()
    assert refusal(api.get("/me")) == (401, "invalid-token")


def test_a_wrong_token_does_not_fall_back_on_the_session(operator):
    assert refusal(operator.get("/api/v1/me", headers={"Authorization": "Bearer wrong"})) == (401, "invalid-token")


def test_a_token_works_with_no_middleware(api, settings):
    settings.MIDDLEWARE = []

    me = Api(api.token).get("/me").json()

    assert me == {
        "username": "operator",
        "role": "admin",
        "groups": [],
        "workspace": "default",
        "isOperator": True,
        "hasModel": False,
    }
    assert Client().get("/api/v1/me").status_code == 401


async def test_async_views_are_authenticated_off_the_event_loop(transactional_db):
    api = await in_database(lambda: Api.for_new_user(default_workspace(), "reader", "viewer"))
    request = RequestFactory().get("/", headers={"Authorization": f"bearer {api.token}"})

    await BearerOrSession()(request)

    assert request.actor.names == ("reader", "viewer")


def test_a_session_needs_the_csrf_token_to_change_things(browser_of):
    browser = browser_of("author", "editor", enforce_csrf_checks=True)
    browser.get("/")
    arguments = ("/api/v1/workflows", {"source": "name: one"}, "application/json")

    assert refusal(browser.post(*arguments)) == (403, "csrf")
    assert browser.post(*arguments, headers={"X-CSRFToken": browser.cookies["csrftoken"].value}).status_code == 201


def test_signing_in_and_out(api, client):
    wrong = client.post("/accounts/login/", {"username": "operator", "password": "not the password"})
    assert wrong.context["form"].errors

    signed_in = client.post("/accounts/login/?next=/inbox", {"username": "operator", "password": PASSWORD})
    assert signed_in["Location"] == "/inbox"
    assert client.get("/api/v1/me").status_code == 200

    client.post("/accounts/logout/")
    assert client.get("/api/v1/me").status_code == 401


def test_an_agent_token_is_refused_what_needs_a_person(api_as):
    with pytest.raises(Refusal, match="cannot answer requests"):
        actor_for_token(api_as("admin", is_agent=True).token).require_person("answer requests")
