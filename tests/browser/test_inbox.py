"""Answering each kind of request, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import box, create_workflow, press, request_card
from tests.support.model_server import ModelServer, Reply

MARKUP = '<img src=x onerror="document.title=1"> **bold** {{ 1 + 1 }}'


@pytest.fixture
def phone(cluster, open_page, session):
    page = open_page(cluster, storage_state=session, viewport={"width": 375, "height": 700}, is_mobile=True)
    page.goto("/inbox")
    return page


def run_node(cluster, name, node, routes=("next",), **more):
    """Starts a run whose output is that of its one node."""
    nodes = [{"id": "it", **node}, {"id": "end", "type": "end", "input": {"expr": "nodes.it.output"}}]
    create_workflow(cluster, name, nodes, [{"from": "it", "route": route, "to": "end"} for route in routes], **more)
    return cluster.api().post(f"/workflows/{name}/runs?wait=30", json={}).raise_for_status().json()["id"]


def output_of(cluster, run, request):
    expect(request).to_be_hidden()
    return cluster.api().get(f"/runs/{run}?wait=30").json()["output"]


def test_a_form_is_made_from_the_schema_of_a_question(cluster, phone):
    fields = {"size": {"enum": ["small", "large"]}, "copies": {"type": "integer"}, "urgent": {"type": "boolean"}}
    schema = {"type": "object", "required": list(fields), "properties": fields}
    run = run_node(cluster, "form", {"type": "user-input", "input": {"title": "Which print?"}, "schema": schema})

    question = request_card(phone, "Question: Which print?")
    question.get_by_label("Size").select_option("large")
    question.get_by_label("Copies").fill("3")
    press(question, "Send answer")
    assert output_of(cluster, run, question) == {"size": "large", "copies": 3, "urgent": False}


def test_markup_and_long_words_stay_text_and_fit_the_screen(cluster, phone):
    run_node(cluster, "markup", {"type": "escalation", "to": "admin", "input": {"note": MARKUP + "x" * 300}})

    notice = request_card(phone, "Notice")
    expect(notice).to_contain_text(MARKUP)
    expect(notice.locator("img")).to_have_count(0)
    assert phone.locator(".page").evaluate("page => page.scrollWidth <= innerWidth")
    press(notice, "Dismiss")
    expect(notice).to_be_hidden()


def test_consent_shows_the_exact_call_and_runs_it_as_edited(cluster, phone):
    call = {"tool": "std/memory_append", "arguments": {"key": "notes", "value": "as proposed"}}
    permissions = {"tools": [{"tool": "std/memory_append", "consent": "ask"}]}
    run = run_node(cluster, "consent", {"type": "tool-call", "input": call}, permissions=permissions)

    consent = request_card(phone, "Tool consent")
    expect(consent.get_by_role("region", name="Call")).to_contain_text("as proposed")
    press(consent, "Edit")
    box(consent, "Value").fill("[unclosed")
    press(consent, "Approve")
    expect(consent.get_by_role("alert")).to_contain_text("Not applied")
    box(consent, "Value").fill("as edited")
    press(consent, "Approve")

    expect(consent).to_be_hidden()
    assert cluster.api().get(f"/runs/{run}?wait=30").json()["status"] == "completed"
    [sent] = [
        each for each in cluster.api().get(f"/runs/{run}/events").json()["items"] if each["type"] == "call.started"
    ]
    assert sent["arguments"] == {"key": "notes", "value": "as edited"}


def test_an_answer_that_comes_second_is_told_so(cluster, phone, expected_errors):
    expected_errors.append("409")
    run = run_node(cluster, "raced", {"type": "approval", "input": {"title": "Ship it?"}}, ["approved", "declined"])

    def answer_first(route):
        cluster.api().post(route.request.url, json={"decision": "decline"}).raise_for_status()
        route.continue_()

    phone.route("**/answer", answer_first)
    approval = request_card(phone, "Approval: Ship it?")
    press(approval, "Approve")
    expect(phone.get_by_text("This request has already been answered")).to_be_visible()
    assert output_of(cluster, run, approval)["approved"] is False


def test_a_write_in_doubt_can_be_marked_done_with_an_output(cluster, phone):
    with ModelServer([Reply("cut short", drop=True)]) as server:
        call = {"method": "POST", "url": f"{server.url}/chat/completions", "body": {"model": "any"}}
        host = server.url.split("/")[2]
        run = run_node(cluster, "doubt", {"type": "http", "input": call}, permissions={"hosts": [host]})

        doubt = request_card(phone, "Result unknown")
        doubt.get_by_label("It went through").check()
        box(doubt, "Output").fill("status: 201")
        press(doubt, "Mark done")
        assert output_of(cluster, run, doubt) == {"status": 201}
        assert len(server.requests) == 1
