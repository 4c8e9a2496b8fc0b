import re

import httpx2
import pytest
from playwright.sync_api import expect

from tests.browser.pages import axe_findings, card, press, sign_in
from tests.support.cluster import Cluster
from tests.support.model_server import ModelServer
from tests.support.triggers import DOMAIN, HELD, Rig, echoing_model, example, workflow

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
CLAIM = {
    "type": "object",
    "required": ["purpose", "amount"],
    "properties": {
        "purpose": {"type": "string", "title": "What was it for?", "minLength": 5},
        "amount": {"type": "number", "title": "Amount", "description": "In euros, with tax."},
        "receipt": {"type": "object", "format": "file", "title": "Receipt"},
    },
}


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triggers")
    with ModelServer(echoing_model) as model, Cluster("embedded", folder, {"FLOWYARD_MAIL_DOMAIN": DOMAIN}) as cluster:
        yield Rig(cluster).configure(model.url)


@pytest.fixture
def member(rig, open_page):
    page = open_page(rig.cluster)
    sign_in(page)
    return page


def add(page, kind):
    press(page, "Add a trigger")
    page.get_by_role("menuitem", name=kind).click()
    return page.get_by_role("dialog")


def say(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    press(page, "Send")


def test_a_deployer_adds_tests_inspects_and_removes_triggers(rig, member):
    page, name = member, rig.deployed(workflow(inputSchema=CLAIM))
    page.goto(f"/deployments/{name}/triggers")
    page.get_by_role("button", name="Webhook").click()
    press(page.get_by_role("dialog"), "Add")
    hook = page.get_by_role("article", name="webhook")

    address = hook.get_by_text("/webhook/").inner_text()
    assert httpx2.post(address, json={"purpose": "Train"}, trust_env=False).status_code == 422
    press(hook, "Test")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("What was it for?").fill("Train")
    dialog.get_by_label("Amount").fill("12.5")
    press(dialog, "Send a test")
    expect(dialog).to_contain_text("The run has started.")
    press(dialog, "Close")
    hook.get_by_text("Recent deliveries").click()
    expect(hook.get_by_role("listitem")).to_contain_text(["Completed", '"amount" is a required property'])
    hook.get_by_text("Recent deliveries").click()

    dialog = add(page, "Schedule")
    dialog.get_by_label("Time zone").fill("Asia/Tokyo")
    press(dialog, "Monthly")
    firings = dialog.get_by_role("list", name="Next firings").get_by_role("listitem")
    expect(firings).to_have_text([re.compile(r" 1 \w+ \d+, 09:00 GMT\+9")] * 5)
    assert axe_findings(page) == []
    press(dialog, "Add")
    expect(page.get_by_role("article", name="schedule")).to_contain_text('"purpose" is a required property')

    dialog = add(page, "Mail")
    dialog.get_by_label("Allowed senders").fill("ada@example.org, @example.com")
    dialog.get_by_label("Mailbox").fill("claims")
    press(dialog, "Add")
    expect(page.get_by_role("article", name="mail")).to_contain_text(f"claims@{DOMAIN}")
    expect(dialog).to_be_hidden()
    assert axe_findings(page) == []

    hook.get_by_role("switch", name="Enabled").click()
    expect(hook).to_contain_text("Disabled")
    assert httpx2.post(address, trust_env=False).status_code == 403
    press(hook, "More")
    page.get_by_role("menuitem", name="Delete").click()
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("article")).to_have_count(2)


def test_the_canvas_shows_the_triggers_above_the_first_card_and_leads_to_them(rig, member):
    page, name = member, rig.deployed(workflow({"id": "note", "type": "set", "input": 1}))
    rig.trigger(name, "nightly", type="schedule", cron="0 2 * * *")
    rig.trigger(name, "orders", type="webhook", enabled=False)
    for number in range(5):
        rig.trigger(name, f"page-with-a-long-name-{number}", type="form")

    page.goto(f"/workflows/{name}")
    chips = page.get_by_role("list", name="Triggers")

    expect(chips.get_by_role("link")).to_contain_text(["nightly", "orders", "page", "page", "page", "2 more"])
    expect(chips).to_be_in_viewport(ratio=0.99)
    above = chips.bounding_box()
    assert above["y"] + above["height"] <= card(page, "note").bounding_box()["y"]
    assert axe_findings(page) == []
    chips.get_by_role("link", name="orders").click()
    expect(page.get_by_role("article", name="orders")).to_be_in_viewport()


def test_a_visitor_fills_in_a_public_form_on_a_phone(rig, open_page, expected_errors):
    expected_errors.append("422")
    titled = {"properties": {"due": {"title": "You get back"}}}
    flow = workflow(output="{'due': input.amount, 'for': input.receipt.name}", inputSchema=CLAIM, outputSchema=titled)
    form = rig.trigger(flow, type="form", public=True, showOutput=True, title="Claim an expense")
    page = open_page(rig.cluster, **PHONE)

    page.goto(form["address"])
    page.get_by_label("What was it for?").fill("Bus")
    page.get_by_label("Amount").fill("12.5")
    page.locator("input[type=file]").set_input_files({"name": "bus.txt", "mimeType": "text/plain", "buffer": b"12.5"})
    expect(page.get_by_text("bus.txt")).to_be_visible()
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("shorter than 5 characters")
    assert axe_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.get_by_label("What was it for?").fill("Bus to the fair")
    press(page, "Send")

    expect(page.get_by_role("term")).to_have_text(["You get back", "for"])
    expect(page.get_by_role("definition")).to_have_text(["12.5", "bus.txt"])


def test_a_public_chat_streams_its_reply_and_keeps_the_conversation(rig, open_page):
    chat = rig.trigger(example("chat-turn"), type="chat", public=True)
    page = open_page(rig.cluster, **PHONE)
    page.goto(chat["address"])
    replies = page.get_by_role("article", name="Reply")

    say(page, "Tell me slowly")
    expect(replies).to_contain_text("Final")
    expect(replies).not_to_contain_text("reply to turn")
    page.reload()
    expect(replies).to_have_text("Thinking")
    HELD.set()
    expect(replies).to_have_text("Final reply to turn 1.")
    say(page, "And then?")
    expect(replies.last).to_have_text("Final reply to turn 2.")
    assert axe_findings(page) == []

    press(page, "New chat")
    say(page, "Please break")
    expect(page.get_by_role("alert")).to_have_text("Something went wrong, and this message got no reply.")
    expect(page.get_by_role("article")).to_have_count(1)


def test_a_private_chat_is_one_run_under_the_persons_own_name(rig, open_page, member):
    flow = example("long-conversation")
    flow["nodes"][1]["input"] = {"expr": "context.user"}
    chat = rig.trigger(flow, type="chat")
    stranger = open_page(rig.cluster)

    stranger.goto(chat["address"])
    expect(stranger).to_have_url(re.compile("/accounts/login/"))
    member.goto(chat["address"])
    for number, text in enumerate(["Hello", "bye"], 1):
        say(member, text)
        expect(member.get_by_role("article", name="Reply").last).to_have_text(f"Draft {number} for {text}")

    assert [rig.output(run["id"]) for run in rig.runs(chat)] == ["operator"]


def test_a_chat_takes_attachments_if_the_schema_does(rig, open_page):
    files = {"type": "array", "items": {"type": "object", "format": "file"}}
    schema = {"properties": {"message": {"type": "string"}, "attachments": files}}
    chat = rig.trigger(
        workflow(output="input.attachments[0].size ~ ' bytes'", inputSchema=schema), type="chat", public=True
    )
    page = open_page(rig.cluster, **PHONE)
    page.goto(chat["address"])

    with page.expect_file_chooser() as chooser:
        press(page, "Attach")
    chooser.value.set_files({"name": "notes.txt", "mimeType": "text/plain", "buffer": b"four"})
    expect(page.get_by_role("button", name="Remove notes.txt")).to_be_visible()
    say(page, "How long is it?")

    expect(page.get_by_role("article")).to_have_text(["How long is it? Attached: notes.txt", "4 bytes"])
