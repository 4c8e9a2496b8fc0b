"""Roles, groups and token scopes decide who may do which."""

from datetime import timedelta

import pytest
from django.utils import timezone

from editor.accounts.models import Group, Membership, Token
from tests.support.api import Api
from tests.support.documents import document, publish, refusal

# Runs are started on other threads, which must see what a test has stored.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def live(api):
    publish(api, document("one"))
    for name in ("live", "other"):
        api.put(f"/deployments/{name}", {"workflow": "one"})


@pytest.fixture
def join(workspace):
    def join(name, username, **fields):
        group = Group.objects.get_or_create(fields, workspace=workspace, name=name)[0]
        group.members.add(Membership.objects.get(user__username=username))

    return join


def start(api, name="live"):
    return api.post(f"/deployments/{name}/runs", {})


def narrowed(api, *scopes, **more):
    return Api(api.post("/tokens", {"scopes": scopes, **more}).json()["token"])


def test_a_group_gives_its_members_its_role(api_as, join):
    viewer = api_as("viewer")
    assert refusal(start(viewer)) == (403, "forbidden")

    join("builders", "viewer-user", role="editor")
    join("readers", "viewer-user")

    assert start(viewer).status_code == 201
    assert viewer.get("/me").json().items() >= {"role": "editor", "groups": ["builders", "readers"]}.items()


def test_callers_alone_may_start_and_cancel_whatever_their_role(api, api_as, join):
    viewer, editor = api_as("viewer"), api_as("editor")
    join("support", "viewer-user")

    api.patch("/deployments/live", {"callers": ["support"]})

    run = start(viewer).json()["id"]
    assert refusal(start(editor)) == refusal(editor.post(f"/runs/{run}/cancel")) == (403, "forbidden")
    assert (viewer.post(f"/runs/{run}/cancel").status_code, start(api).status_code) == (202, 201)


def test_managers_alone_may_change_a_deployment(api, api_as, join):
    deployer = api_as("deployer")
    api_as("viewer")
    join("release", "viewer-user")
    assert refusal(deployer.patch("/deployments/live", {"managers": ["release"]})) == (403, "forbidden")
    assert 'Did you mean "release"?' in api.patch("/deployments/live", {"managers": ["relase"]}).json()["detail"]

    api.patch("/deployments/live", {"managers": ["release"]})

    attempts = [
        deployer.put("/deployments/live", {"workflow": "one"}),
        deployer.patch("/deployments/live", {"managers": []}),
        deployer.post("/deployments/live/rollback"),
        deployer.get("/deployments/live/callback-secret"),
        deployer.delete("/deployments/live"),
    ]
    assert {refusal(attempt) for attempt in attempts} == {(403, "forbidden")}
    join("release", "deployer-user")
    assert deployer.patch("/deployments/live", {"paused": True}).json()["paused"]


def test_a_paused_deployment_refuses_new_runs_but_still_knows_a_repeat(api):
    first = api.send("POST", "/deployments/live/runs", {}, **{"Idempotency-Key": "a"}).json()
    api.patch("/deployments/live", {"paused": True})

    assert refusal(start(api)) == (409, "paused")
    assert api.send("POST", "/deployments/live/runs", {}, **{"Idempotency-Key": "a"}).json()["id"] == first["id"]
    api.patch("/deployments/live", {"paused": False})
    assert start(api).status_code == 201


@pytest.mark.parametrize(("source", "holder"), [("invoker", "editor-user"), ("creator", "deployer-user")])
def test_a_personal_grant_is_checked_against_that_person_at_each_start(api_as, join, source, holder):
    creator, invoker = api_as("deployer"), api_as("editor")
    publish(creator, document("inner", permissions={"grants": [{"grant": "tool:shop/refund", "source": source}]}))
    publish(creator, document("outer", {"id": "call", "type": "child-workflow", "workflow": "inner"}))
    creator.put("/deployments/live", {"workflow": "outer"})
    join("finance", "deployer-user" if holder == "editor-user" else "editor-user", grants="host:*\r\ntool:shop/*")

    refused = start(invoker)
    assert refusal(refused) == (403, "grant-not-held")
    assert holder in refused.json()["detail"]

    join("finance", holder)
    assert start(invoker).status_code == 201


def test_a_token_for_one_deployment_starts_and_reads_nothing_else(api, api_as):
    caller = narrowed(api, "run:live")
    own, elsewhere, anothers = start(caller).json(), start(api, "other").json(), start(api_as("editor")).json()

    assert (
        caller.get(f"/runs/{own['id']}").status_code == caller.get("/deployments/live/openapi.json").status_code == 200
    )
    for run in (elsewhere, anothers):
        assert (
            refusal(caller.get(f"/runs/{run['id']}"))
            == refusal(caller.post(f"/runs/{run['id']}/cancel"))
            == (404, "not-found")
        )
    paths = ("/workflows", "/runs", "/inbox", f"/runs/{own['id']}/document", "/deployments/other/openapi.json")
    assert {refusal(each) for each in (start(caller, "other"), *map(caller.get, paths))} == {(403, "out-of-scope")}


def test_each_scope_allows_its_own_changes_alone(api):
    reader, editor = narrowed(api, "read"), narrowed(api, "edit")

    assert reader.get("/workflows").status_code == editor.post("/workflows/one/versions").status_code == 200
    attempts = [reader.post("/workflows/one/versions"), start(editor), editor.delete("/deployments/live")]
    assert {refusal(attempt) for attempt in attempts} == {(403, "out-of-scope")}
    assert refusal(api.post("/tokens", {"scopes": ["everything"]})) == (422, "unknown-scope")


def test_a_narrowed_token_cannot_make_a_wider_one(api):
    tomorrow = (timezone.now() + timedelta(days=1)).isoformat()
    tokens = [narrowed(api, "admin"), narrowed(api, expiresAt=tomorrow), narrowed(api, agent=True)]

    assert [token.post("/tokens", {}).status_code for token in tokens] == [403] * 3


def test_a_token_stops_when_it_expires_or_is_revoked_and_is_never_stored(api, api_as):
    expiring = narrowed(api, expiresAt=(timezone.now() + timedelta(days=1)).isoformat())
    revoked = api.post("/tokens", {"label": "pipeline"}).json()
    assert expiring.get("/me").status_code == 200
    assert revoked["token"] not in str(list(Token.objects.values())) + api.get("/tokens").text
    assert refusal(api_as("admin").delete(f"/tokens/{revoked['id']}")) == (404, "not-found")

    Token.objects.exclude(expires_at=None).update(expires_at=timezone.now())
    api.delete(f"/tokens/{revoked['id']}")

    assert refusal(expiring.get("/me")) == refusal(Api(revoked["token"]).get("/me")) == (401, "invalid-token")


def test_a_token_that_only_runs_sees_how_its_callback_fares(api):
    caller = narrowed(api, "run")
    run = caller.post("/deployments/live/runs", {"callbackUrl": "http://127.0.0.1/ended"}).json()

    assert caller.get(f"/runs/{run['id']}/callback").json()["attempts"] == 0


def test_a_key_that_another_caller_has_used_gives_nothing_of_their_run(api, api_as):
    theirs = api_as("editor").send("POST", "/deployments/live/runs", {}, **{"Idempotency-Key": "a"}).json()

    repeat = narrowed(api, "run").send("POST", "/deployments/live/runs", {}, **{"Idempotency-Key": "a"})

    assert (refusal(repeat), theirs["id"] in repeat.text) == ((409, "key-taken"), False)
