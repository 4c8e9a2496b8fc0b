"""Whose rights a trigger's runs start with."""

from uuid import uuid4

import pytest
from django.test import Client

from editor.accounts.models import Group, Membership
from editor.runs.models import Run
from tests.support.catalogue import REFUNDING, offer
from tests.support.documents import document, publish, refusal

# Deliveries are taken on other threads, which must see what a test has stored.
pytestmark = pytest.mark.django_db(transaction=True)

TRIGGER = "/deployments/live/triggers/it"
FOR_FINANCE = {"grants": [{"grant": "tool:shop/refund", "source": "invoker"}]}


def deploy(api, *nodes, approving=(), **fields):
    publish(api, document("one", *nodes, **fields))
    assert api.put("/deployments/live", {"workflow": "one", "approvedGrants": approving}).status_code == 200


def use(client, page):
    sent = {"values": {}} if page["settings"]["type"] == "form" else {"text": "Hello", "thread": str(uuid4())}
    return client.post(f"{page['address']}/turns", {"key": str(uuid4()), **sent}, content_type="application/json")


@pytest.mark.parametrize("kind", ["form", "chat"])
def test_the_person_on_a_page_is_its_invoker(api, workspace, browser_of, kind):
    deploy(api, permissions=FOR_FINANCE)
    page, vera = api.put(TRIGGER, {"type": kind}).json(), browser_of("vera", "viewer")

    assert use(vera, page).status_code == 403
    assert "vera" in api.get(TRIGGER).json()["lastDelivery"]["reason"]
    finance = Group.objects.create(workspace=workspace, name="finance", grants="tool:shop/*")
    finance.members.add(Membership.objects.get(user__username="vera"))

    assert use(vera, page).status_code == 200
    assert Run.objects.get().invoker == "vera"


def test_a_visitor_who_is_not_signed_in_holds_no_grant(api):
    deploy(api, permissions=FOR_FINANCE)
    page = api.put(TRIGGER, {"type": "form", "public": True}).json()

    assert refusal(use(Client(), page)) == (403, "unavailable")
    assert "not signed in" in page["problem"]


def test_a_test_of_a_page_starts_as_the_tester(api, api_as):
    deploy(api, permissions=FOR_FINANCE)
    api.put(TRIGGER, {"type": "form"})

    assert api_as("deployer").post(f"{TRIGGER}/test", {}).json()["status"] == "refused"


def test_callers_use_a_private_page_that_was_set_by_someone_who_is_none(api, api_as, browser_of):
    deploy(api)
    vera = browser_of("vera", "viewer")
    api.patch("/deployments/live", {"callers": ["vera"]})
    page = api_as("deployer").put(TRIGGER, {"type": "form"}).json()

    assert (page["problem"], use(vera, page).status_code) == (None, 200)


@pytest.mark.parametrize(
    ("permissions", "callers", "cause"), [(FOR_FINANCE, [], "to hold"), ({}, ["editor"], "Only editor")]
)
def test_a_trigger_says_so_when_its_setter_cannot_start_runs(api, api_as, permissions, callers, cause):
    deploy(api, permissions=permissions)
    api.patch("/deployments/live", {"callers": callers})

    assert cause in api_as("deployer").put(TRIGGER, {"type": "schedule", "cron": "@daily"}).json()["problem"]


def test_a_reply_to_a_blocked_run_is_deferred_and_taken_later(api, workspace, monkeypatch):
    monkeypatch.setenv("FLOWYARD_MAIL_DOMAIN", "flows.example.com")
    offer(workspace, "shop", refund=REFUNDING)
    waiting = {"id": "reply", "type": "await-signal", "signal": "mail"}
    deploy(api, waiting, approving=["tool:shop/refund"], permissions={"tools": [{"tool": "shop/refund"}]})
    api.put(TRIGGER, {"type": "mail", "allowedSenders": ["@example.org"]})
    run = api.post("/deployments/live/runs", {}).json()["id"]
    to = api.get(f"/runs/{run}/mail-address").json()["address"]

    def reply():
        letter = f"From: ada@example.org\nTo: {to}\nMessage-ID: <1@example.org>\n\nYes"
        return api.client.post("/api/v1/mail", letter, content_type="message/rfc822")

    offer(workspace, "shop", refund=REFUNDING | {"required": ["order"]})
    assert refusal(reply()) == (503, "blocked")
    offer(workspace, "shop", refund=REFUNDING)
    assert reply().json()["deliveries"][0]["status"] == "signalled"
