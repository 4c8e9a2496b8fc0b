from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client

from editor.accounts.models import User
from editor.triggers import deliveries
from editor.triggers.models import Trigger
from tests.support.documents import refusal

SIGNED = {"type": "webhook", "signature": "github"}


def test_putting_again_keeps_the_address_and_the_secret_which_are_sealed(api, shop):
    first = api.put(f"{shop}/hook", SIGNED | {"signingSecret": "open sesame"})
    again = api.put(f"{shop}/hook", first.json()["settings"]).json()

    assert (again["address"], again["problem"]) == (first.json()["address"], None)
    stored = str(connection.cursor().execute("SELECT * FROM triggers_trigger").fetchall())
    assert "open sesame" not in stored + first.text
    assert again["address"].rpartition("/")[2] not in stored


def test_a_signed_webhook_without_a_secret_refuses_everything_and_says_so(api, shop):
    api.put(f"{shop}/hook", SIGNED | {"signingSecret": "for GitHub"})

    assert "no signing secret" in api.put(f"{shop}/hook", SIGNED | {"signature": "stripe"}).json()["problem"]


def test_a_trigger_stored_under_a_lost_key_can_be_mended(api, shop, settings):
    api.put(f"{shop}/hook", {"type": "webhook"})
    settings.SECRET_KEY = "another"

    assert "FLOWYARD_SECRET_KEY" in api.get(f"{shop}/hook").json()["problem"]
    assert api.post(f"{shop}/hook/rotate").json()["problem"] is None


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"type": "schedule", "cron": "0 25 * * *"}, "cron"),
        ({"type": "schedule", "cron": "* * * * * *"}, "cron"),
        ({"type": "schedule", "cron": "0 0 30 2 *"}, "cron"),
        ({"type": "schedule", "cron": "0 0 * * *", "timeZone": "Berlin"}, "timeZone"),
        ({"type": "mail", "allowedSenders": []}, "allowedSenders"),
        ({"type": "mail", "allowedSenders": ["example.com"]}, "allowedSenders"),
        ({"type": "webhook", "input": {"expr": "event."}}, "input"),
        ({"type": "webhook", "signingSecret": "unused"}, "signingSecret"),
        ({"type": "webhook", "signature": "standard", "signingSecret": "not base64!"}, "signingSecret"),
    ],
)
def test_a_wrong_setting_is_named(api, shop, settings, field):
    response = api.put(f"{shop}/wrong", settings)

    assert (refusal(response), field in response.json()["detail"]) == ((422, "invalid-request"), True)
    assert api.get(shop).json()["items"] == []


def test_a_schedule_says_when_it_fires_and_whether_its_input_fits(api, shop):
    daily = {"type": "schedule", "cron": "@daily", "timeZone": "asia/tokyo", "input": {"count": "many"}}

    made = api.put(f"{shop}/daily", daily).json()

    assert (made["settings"]["timeZone"], made["times"]["words"]) == ("Asia/Tokyo", "At 00:00 every day")
    assert {moment[11:] for moment in made["times"]["next"]} == {"15:00:00Z"}
    assert "count:" in made["problem"]
    assert api.get("/schedule-times?cron=@daily&timeZone=Asia/Tokyo").json() == made["times"]


def test_only_deployers_change_triggers_or_see_secret_addresses(api, api_as, outsider, shop):
    editor = api_as("editor")
    api.put(f"{shop}/hook", {"type": "webhook"})

    assert [(item["name"], item["address"]) for item in editor.get("/triggers?workflow=shop").json()["items"]] == [
        ("hook", None)
    ]
    changes = [editor.put(f"{shop}/hook", SIGNED), editor.delete(f"{shop}/hook"), editor.post(f"{shop}/hook/rotate")]
    assert {refusal(each) for each in (*changes, editor.post(f"{shop}/hook/test", {}))} == {(403, "forbidden")}
    assert (outsider.get(shop).status_code, outsider.get("/triggers").json()["items"]) == (404, [])


@pytest.mark.parametrize("public", [{"type": "chat", "public": True}, {"type": "mail", "allowedSenders": ["*"]}])
def test_only_a_person_makes_a_trigger_public(api, api_as, shop, public):
    agent = api_as("deployer", is_agent=True)

    assert refusal(agent.put(f"{shop}/open", public)) == (403, "agent-token")
    api.put(f"{shop}/open", public)
    assert agent.put(f"{shop}/open", public).status_code == 200
    assert agent.put(f"{shop}/open", public | {"enabled": False}).status_code == 200
    assert refusal(agent.put(f"{shop}/open", public)) == (403, "agent-token")


def test_a_trigger_stops_with_the_rights_of_whoever_set_it(api, api_as, shop):
    api_as("deployer").put(f"{shop}/hook", {"type": "webhook"})
    User.objects.filter(username="deployer-user").update(is_active=False)

    assert api.post(f"{shop}/hook/test", {}).json()["status"] == "refused"
    api.put(f"{shop}/hook", {"type": "webhook"})
    assert api.post(f"{shop}/hook/test", {}).json()["status"] == "started"


def test_a_mailbox_has_one_trigger_and_a_trigger_one_type(api, shop, monkeypatch):
    mail = {"type": "mail", "allowedSenders": ["a@example.com"], "mailbox": "Orders"}

    assert "FLOWYARD_MAIL_DOMAIN" in api.put(f"{shop}/one", mail).json()["problem"]
    monkeypatch.setenv("FLOWYARD_MAIL_DOMAIN", "Flows.example.com")
    assert api.get(f"{shop}/one").json()["address"] == "orders@flows.example.com"
    assert refusal(api.put(f"{shop}/two", mail)) == (409, "mailbox-taken")
    assert refusal(api.put(f"{shop}/one", {"type": "form"})) == (409, "type-fixed")


@pytest.mark.parametrize(
    "settings",
    [
        {"type": "webhook", "signature": "stripe"},
        {"type": "schedule", "cron": "@hourly"},
        {"type": "mail", "allowedSenders": ["@example.com"]},
        {"type": "form"},
        {"type": "chat"},
    ],
)
def test_each_type_can_be_tested_while_disabled(api, shop, settings):
    api.put(f"{shop}/it", settings | {"enabled": False})

    delivery = api.post(f"{shop}/it/test", {}).json()

    assert (delivery["status"], delivery["test"], delivery["runStatus"]) == ("started", True, "queued")
    assert api.get(f"{shop}/it").json()["lastDelivery"] == delivery


def test_refusals_are_bounded_and_push_out_nothing_else(api, shop, monkeypatch):
    monkeypatch.setattr(deliveries, "KEPT_OF_EACH_STATUS", 2)
    api.put(f"{shop}/hook", {"type": "webhook"})

    for count in (1, "a", "b", "c\0" * 5000):
        api.post(f"{shop}/hook/test", {"sample": {"count": count}})

    items = api.get(f"{shop}/hook/deliveries").json()["items"]
    assert [item["status"] for item in items] == ["refused", "refused", "started"]
    assert len(items[0]["preview"]) == deliveries.LONGEST_PREVIEW


def test_triggers_go_with_their_deployment(api, shop):
    api.put(f"{shop}/page", {"type": "chat"})
    api.post(f"{shop}/page/test", {})

    assert api.delete("/deployments/shop").status_code == 204
    assert not Trigger.objects.exists()


def test_a_private_page_admits_only_the_deployments_callers(transactional_db, api, shop, browser_of):
    address = api.put(f"{shop}/page", {"type": "form"}).json()["address"]
    viewer = browser_of("vera", "viewer")

    assert (Client().get(address).status_code, viewer.get(address).status_code) == (302, 200)
    api.patch("/deployments/shop", {"callers": ["deployer"]})
    assert viewer.get(address).status_code == 403


@pytest.mark.parametrize("number", ["1e999", "NaN", "9" * 5000], ids=["infinite", "NaN", "long"])
def test_a_number_that_cannot_be_stored_is_refused_on_every_way_in(transactional_db, api, operator, shop, number):
    hook, form = (api.put(f"{shop}/{kind}", {"type": kind}).json()["address"] for kind in ("webhook", "form"))
    values = f'{{"other": {number}}}'
    bodies = {
        hook: values,
        f"{form}/turns": f'{{"key": "{uuid4()}", "values": {values}}}',
        "/api/v1/deployments/shop/runs": f'{{"input": {values}}}',
    }

    statuses = {operator.post(path, body, content_type="application/json").status_code for path, body in bodies.items()}

    assert statuses <= {400, 422}
