"""Answering each kind of request on a phone, and working through many at a desk."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import axe_findings, box, create_workflow, press, request_card
from tests.support.cluster import PASSWORD
from tests.support.model_server import ModelServer, Reply
from tests.support.web_server import Page, WebServer

MARKUP = '<img src=x onerror="document.title=1"> **bold** {{ 1 + 1 }}'


@pytest.fixture
def phone(cluster, open_page, session):
    device = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
    page = open_page(cluster, storage_state=session, **device)
    page.goto("/inbox")
    return page


def run_node(cluster, name, node, routes=("next",), **more):
    """Starts a run whose output is that of its one node."""
    nodes = [{"id": "it", **node}, {"id": "end", "type": "end", "input": {"expr": "nodes.it.output"}}]
    create_workflow(cluster, name, nodes, [{"from": "it", "route": route, "to": "end"} for route in routes], **more)
    return cluster.api().post(f"/workflows/{name}/runs?wait=30", json={}).raise_for_status().json()["id"]


def tap(phone, run_name, card):
    """Finds a workflow's request in the list, and opens it."""
    phone.get_by_role("region", name="Requests").get_by_role("button", name=f"· {run_name}").click()
    return request_card(phone, card)


def output_of(cluster, run, request):
    expect(request).to_be_hidden()
    return cluster.api().get(f"/runs/{run}?wait=30").json()["output"]


def test_a_form_is_made_from_the_schema_of_a_question(cluster, phone):
    fields = {"size": {"enum": ["small", "large"]}, "copies": {"type": "integer"}, "urgent": {"type": "boolean"}}
    schema = {"type": "object", "required": list(fields), "properties": fields}
    run = run_node(cluster, "form", {"type": "user-input", "input": {"title": "Which print?"}, "schema": schema})

    question = tap(phone, "form", "Question: Which print?")
    question.get_by_label("Size").select_option("large")
    question.get_by_label("Copies").fill("3")
    press(question, "Send answer")
    assert output_of(cluster, run, question) == {"size": "large", "copies": 3, "urgent": False}


def test_markup_and_long_words_stay_text_and_fit_the_screen(cluster, phone):
    run_node(cluster, "markup", {"type": "escalation", "to": "admin", "input": {"note": MARKUP + "x" * 300}})

    notice = tap(phone, "markup", "Notice")
    expect(notice).to_contain_text(MARKUP)
    expect(notice.locator("img")).to_have_count(0)
    assert phone.locator(".inbox-detail").evaluate("page => page.scrollWidth <= innerWidth")
    press(notice, "Dismiss")
    expect(notice).to_be_hidden()


def test_consent_shows_the_exact_call_and_runs_it_as_edited(cluster, phone):
    call = {"tool": "std/memory_append", "arguments": {"key": "notes", "value": "as proposed"}}
    permissions = {"tools": [{"tool": "std/memory_append", "consent": "ask"}]}
    run = run_node(cluster, "consent", {"type": "tool-call", "input": call}, permissions=permissions)

    consent = tap(phone, "consent", "Tool consent")
    expect(consent.get_by_role("region", name="Call")).to_contain_text("as proposed")
    press(consent, "Edit")
    box(consent, "Value").fill("[unclosed")
    press(consent, "Approve")
    expect(consent.get_by_role("alert")).to_contain_text("Not applied")
    box(consent, "Value").fill("{id: 9007199254740993}")
    expect(consent.get_by_role("alert")).to_contain_text("would round 9007199254740993")
    box(consent, "Value").fill("as edited")
    press(consent, "Approve")

    expect(consent).to_be_hidden()
    assert cluster.api().get(f"/runs/{run}?wait=30").json()["status"] == "completed"
    [sent] = [
        each for each in cluster.api().get(f"/runs/{run}/events").json()["items"] if each["type"] == "call.started"
    ]
    assert sent["arguments"] == {"key": "notes", "value": "as edited"}


def test_a_link_opens_an_approval_that_a_thumb_can_answer(cluster, phone):
    asked = {"title": "Pay the invoice?", "arguments": {"amount": 120, "to": "Acme"}}
    run = run_node(cluster, "linked", {"type": "approval", "input": asked, "timeout": "2d"}, ["approved", "declined"])
    (request,) = cluster.api().get(f"/inbox?run={run}").json()["items"]

    phone.goto(f"/inbox/{request['id']}")
    approval = request_card(phone, "Approval: Pay the invoice?")
    expect(approval).to_contain_text("Times out in 2 days")
    expect(phone.get_by_role("region", name="What led here")).to_contain_text("operator started linked")
    assert axe_findings(phone) == []
    press(approval, "Edit")
    approval.get_by_label("Amount").fill("100")
    approve = approval.get_by_role("button", name="Approve")
    expect(approve).to_be_in_viewport(ratio=1)
    assert approve.bounding_box()["height"] >= 40
    approve.tap()

    assert output_of(cluster, run, approval)["arguments"] == {"amount": 100, "to": "Acme"}
    expect(phone.get_by_role("heading", name="Inbox")).to_be_visible()


def test_a_forks_consent_shows_what_the_original_run_did(cluster, phone):
    with WebServer(lambda _: Page({"receipt": "R-7"})) as shop:
        call = {"method": "POST", "url": f"{shop.url}/pay", "body": {"invoice": "I-3"}}
        run = run_node(cluster, "forked", {"type": "http", "input": call}, permissions={"hosts": [shop.host]})
        events = cluster.api().get(f"/runs/{run}/events").json()["items"]
        step = next(event["seq"] for event in events if event["type"] == "step.started")
        fork = cluster.api().post(f"/runs/{run}/fork?wait=30", json={"step": step}).raise_for_status().json()["id"]

        consent = tap(phone, "forked", "Tool consent")
        expect(consent.get_by_role("region", name="What the original run did")).to_contain_text("I-3")
        expect(phone.get_by_role("region", name="What led here")).to_contain_text("operator started forked")
        expect(consent.get_by_role("button", name="Edit")).to_have_count(0)
        press(consent, "Approve")
        assert (output_of(cluster, fork, consent)["body"], len(shop.requests)) == ({"receipt": "R-7"}, 2)


def test_a_write_in_doubt_can_be_marked_done_with_an_output(cluster, phone):
    with ModelServer([Reply("cut short", drop=True)]) as server:
        call = {"method": "POST", "url": f"{server.url}/chat/completions", "body": {"model": "any"}}
        host = server.url.split("/")[2]
        run = run_node(cluster, "doubt", {"type": "http", "input": call}, permissions={"hosts": [host]})

        doubt = tap(phone, "doubt", "Result unknown")
        expect(doubt).to_contain_text("Whether it arrived and took effect")
        doubt.get_by_label("It went through").check()
        box(doubt, "Output").fill("status: 201")
        press(doubt, "Mark done")
        assert output_of(cluster, run, doubt) == {"status": 201}
        assert len(server.requests) == 1


@pytest.fixture
def colleague(cluster, open_page):
    """An approver, who lands in the inbox."""
    cluster.api("robin", "approver")
    page = open_page(cluster)
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill("robin")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
    return page


def test_of_two_people_the_second_is_told_who_answered(cluster, page, colleague, expected_errors):
    expected_errors.append("409")
    asking = {"type": "approval", "input": {"title": "Ship it?"}, "assignees": "operator"}
    run = run_node(cluster, "raced", asking, ["approved", "declined"])
    for person in (page, colleague):
        person.goto("/inbox?workflow=raced")
    mine, theirs = (request_card(person, "Approval: Ship it?") for person in (page, colleague))
    expect(colleague.get_by_text("No request matches")).to_be_visible()

    press(page, "Reassign")
    for name in ("operator User", "robin User"):
        page.get_by_role("checkbox", name=name).check()
    press(page.get_by_role("dialog"), "Reassign")
    box(colleague, "Write a comment").fill("The tests are red")
    press(colleague, "Post")
    expect(page.get_by_role("region", name="Activity")).to_contain_text("The tests are red")

    held = []
    page.route("**/answer", lambda route: held.append(route))
    with page.expect_request("**/answer"):
        press(mine, "Approve")
    press(theirs, "Decline")
    expect(mine).to_contain_text("by robin")
    held[0].continue_()

    expect(page.get_by_text("robin has already answered this request and declined it.")).to_be_visible()
    assert output_of(cluster, run, theirs).items() >= {"approved": False, "by": "robin"}.items()


def test_keys_search_and_bulk_answers_work_through_a_map(cluster, page):
    ask = {"id": "ask", "type": "approval", "input": {"title": {"template": "Pay {{ item }}?"}}}
    nodes = [ask, {"id": "said", "type": "end", "input": {"expr": "nodes.ask.output.approved"}}]
    connections = [{"from": "ask", "route": route, "to": "said"} for route in ("approved", "declined")]
    body = {"start": "ask", "nodes": nodes, "connections": connections}
    run = run_node(cluster, "many", {"type": "map", "items": ["ant", "bee", "cat", "dog", "elk"], "body": body})
    page.goto("/inbox?workflow=many")
    expect(request_card(page, "Pay ant?")).to_be_visible()
    assert axe_findings(page) == []

    page.keyboard.press("j")
    expect(request_card(page, "Pay bee?")).to_be_visible()
    page.keyboard.press("d")
    page.keyboard.press("Enter")
    expect(request_card(page, "Pay cat?")).to_be_visible()
    rows = page.get_by_role("region", name="Requests").get_by_role("listitem")
    page.keyboard.press("/")
    page.keyboard.type("elk")
    expect(rows).to_have_count(1)
    page.get_by_role("searchbox").fill("")
    expect(rows).to_have_count(4)

    page.get_by_label("Select all", exact=True).check()
    page.keyboard.press("a")
    expect(page.get_by_role("dialog")).to_contain_text("Approve 4 requests?")
    (elk,) = cluster.api().get(f"/inbox?run={run}&q=elk").json()["items"]
    cluster.api().post(f"/inbox/{elk['id']}/answer", json={"decision": "decline"}).raise_for_status()
    press(page.get_by_role("dialog"), "Approve")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Approved 3 of 4.*Pay elk.*already answered"))
    press(page, "Close")
    assert output_of(cluster, run, rows.first) == [True, False, True, True, False]

    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 6
