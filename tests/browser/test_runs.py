"""The list of runs, the run page and the dashboard."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from runtime.building import expr
from tests.browser.inspecting import counting, panel, part, refund, row, rows, slider, sorting
from tests.browser.pages import axe_findings, box, card, press, result, run_status, sign_in, track
from tests.browser.releasing import confirm, dialog, follow, listed, put_to_work, redraft
from tests.support.cluster import Cluster
from tests.support.driving import Caller, Ledger, flow_with_tools
from tests.support.model_server import HttpError, ModelServer, Reply, call

TIMES = "\N{MULTIPLICATION SIGN}"


@pytest.fixture(scope="module")
def model():
    replies = []
    with ModelServer(lambda _: replies.pop(0) if replies else "150") as server:
        server.replies = replies
        yield server


@pytest.fixture(scope="module")
def cluster(model, tmp_path_factory):
    with Cluster("embedded", tmp_path_factory.mktemp("runs"), {"OPENAI_BASE_URL": model.url}) as cluster:
        Caller(cluster).configure_ledger()
        yield cluster


@pytest.fixture
def server(cluster):
    return Caller(cluster)


@pytest.fixture
def ledger(tmp_path):
    return Ledger(tmp_path)


def open_run(page, run):
    page.goto(f"/runs/{run['id']}")
    expect(run_status(page)).to_contain_text(run["status"].title())


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def test_the_list_is_live_and_keeps_its_filters_in_the_address(server, page, ledger):
    name = server.deploy(refund())
    server.start(name, ledger.input | {"to": "Ada Lovelace"})
    page.goto("/runs")
    page.get_by_label("Filter by deployment").select_option(name)
    expect(listed(page, "Runs")).to_have_count(1)
    server.start(name, ledger.input)
    expect(listed(page, "Runs")).to_contain_text(["Failed", "Completed"])
    assert axe_findings(page) == []

    page.get_by_label("Search runs").fill("lovelace")
    expect(listed(page, "Runs")).to_have_text([re.compile("Completed")])
    page.get_by_label("Filter by outcome").select_option("paid")
    page.get_by_label("Filter by time").select_option("Last hour")
    page.reload()
    expect(listed(page, "Runs")).to_have_text([re.compile("Completed")])
    choose(page, "Failed")
    expect(page.get_by_text("No run matches")).to_be_visible()

    page.goto(f"/runs?deployment={name}&within=custom")
    expect(listed(page, "Runs")).to_have_count(2)
    page.get_by_label("Started before").fill("2001-01-01T09:00")
    expect(page.get_by_text("No run matches")).to_be_visible()


def test_an_agent_reads_as_a_conversation_with_each_attempt_and_prompt(server, page, model, ledger):
    asked = Reply(calls=[call("ledger_write", ledger=str(ledger.path), note="hi")], input_tokens=1200)
    model.replies += [HttpError(400, "not today"), asked, "<b>Noted</b>"]
    agent = {"prompt": "Be brief.", "input": "Note it.", "retry": {"attempts": 2, "backoff": "0s"}}
    open_run(page, server.start(flow_with_tools().add("agent", "agent-request", **agent)))
    expect(rows(page)).to_contain_text(["2 attempts · 1,220 tokens", "Call ledger/write"])

    card(page, "agent").click()
    said = part(page, "Conversation").get_by_role("article")
    expect(said).to_contain_text(["Be brief.", "Note it.", "ledger_write", "Result of ledger_write", "<b>Noted</b>"])
    assert axe_findings(page) == []
    press(page, "Previous model call")
    expect(said).to_have_count(3)
    choose(page, "Details")
    expect(part(page, "Attempt 1")).to_contain_text("not today")
    expect(part(page, "Attempt 2")).to_contain_text("1,205 tokens")


def test_the_slider_replays_the_path_and_the_state(server, page, ledger):
    open_run(page, server.start(refund(), ledger.input | {"to": "Ada"}))
    expect(part(page, "State")).to_contain_text("150sent")

    slider(page).press("Home")
    expect(part(page, "State")).to_contain_text("notes[]")
    expect(card(page, "think")).not_to_have_attribute("data-status", "done")
    for moment in ("Think started", "Think finished", "large started"):
        slider(page).press("ArrowRight")
        expect(slider(page)).to_have_attribute("aria-valuetext", moment)
    expect(part(page, "State")).to_have_text("Statenotes150")
    expect(card(page, "large")).to_have_attribute("data-status", "running")
    expect(track(page, "large", "true", "pay")).to_have_attribute("data-taken", "false")
    assert axe_findings(page) == []

    press(page, "Replay the run")
    expect(result(page)).to_contain_text("Ada")
    expect(track(page, "large", "true", "pay")).to_have_attribute("data-taken", "true")
    row(page, "pay").click()
    panel(page).get_by_text("Before and after").click()
    expect(part(page, "Before")).to_have_text("Before[0]150")
    expect(part(page, "After")).to_have_text("After[0]150[1]sent")


def test_any_item_of_a_map_can_be_picked_and_followed_into_a_child(server, page):
    child = server.publish(flow_with_tools().add("skip", "set", label="Share", input=expr("100 / (input - 20)")))
    open_run(page, server.start(sorting(child["workflow"]), [1, 20, 30, 2]))
    expect(card(page, "skip")).to_contain_text(f"{TIMES}2")

    card(page, "big").click()
    page.get_by_role("spinbutton", name="Item").fill("2")
    expect(track(page, "big", "false", "skip")).to_have_attribute("data-taken", "false")
    expect(track(page, "big", "true", "call")).to_have_attribute("data-taken", "true")
    row(page, "Share").last.click()
    expect(card(page, "skip")).to_contain_text("Share")
    expect(part(page, "Output")).to_have_text("Output10")
    press(page, "Previous item")
    page.reload()
    expect(card(page, "skip")).to_have_attribute("data-status", "failed")
    expect(panel(page).get_by_role("alert")).to_contain_text("zero")
    press(page, "Whole run")
    expect(card(page, "big")).to_contain_text(f"{TIMES}4")
    page.get_by_label("Find steps").fill("FAILED")
    expect(rows(page)).to_contain_text(["callItem 1", "ShareItem 1"])
    expect(rows(page)).to_have_count(2)


def test_a_step_that_a_retry_of_its_container_took_up_shows_how_it_ended(server, page, model):
    model.replies += [HttpError(400, "not today")]
    body = {"start": "ask", "nodes": [{"id": "ask", "type": "agent-request", "input": "How much?", "tools": []}]}
    flow = flow_with_tools().add("each", "map", items=[1], body=body, retry={"attempts": 2, "backoff": "0s"})

    open_run(page, server.start(flow))

    expect(card(page, "ask")).to_have_attribute("data-status", "done")
    expect(rows(page)).to_contain_text(["2 attempts · 15 tokens", "Item 0", "2 attempts · 15 tokens"])


def test_a_long_run_draws_only_the_rows_in_view(server, page):
    open_run(page, server.start(counting(1500)))
    card(page, "keep").click()
    expect(row(page, "Pass 1,499")).to_be_visible()
    assert rows(page).count() < 40

    page.get_by_role("spinbutton", name="Pass").fill("700")
    expect(part(page, "After")).to_have_text("After700")
    page.get_by_role("tree").press("ArrowUp")
    expect(part(page, "Output")).to_have_text("Output1400")


def test_a_fork_takes_an_edited_output_and_inherits_what_came_before(server, page, model, ledger):
    open_run(page, server.start(refund(), ledger.input | {"to": "Ada"}))
    asked = len(model.requests)
    card(page, "large").click()
    press(page, "Fork here")
    choose(page, "Gives an edited output")
    box(dialog(page), "Edited output").fill("false")
    confirm(page, "Start fork")

    expect(result(page)).to_contain_text("too small")
    expect(rows(page)).to_contain_text(["Inherited", "edited", "kept"])
    expect(panel(page)).to_contain_text("A fork of")
    assert (len(model.requests), ledger.notes) == (asked, ["paid"])


def test_an_editor_is_offered_an_edited_output_only_outside_the_deployment(server, open_page, ledger):
    run = server.start(refund(), ledger.input | {"to": "Ada"})
    server.cluster.api("edith", "editor")
    page = sign_in(open_page(server.cluster), "edith")
    open_run(page, run)
    card(page, "large").click()

    press(page, "Fork here")

    expect(dialog(page)).to_contain_text(f"Only those who manage {run['deployment']} can edit an output")
    expect(page.get_by_role("radio", name="Gives an edited output")).to_have_count(0)
    choose(page, "The current draft")
    choose(page, "Gives an edited output")
    expect(box(dialog(page), "Edited output")).to_be_visible()


def test_the_axis_of_a_run_that_has_only_waited_repeats_no_label(server, page):
    run = server.start(flow_with_tools().add("rest", "sleep", duration="1d"), wait=0)
    server.api.get(f"/runs/{run['id']}", params={"wait": 30})
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(hours=5))
    page.goto(f"/runs/{run['id']}")

    ticks = page.locator(".timeline-ticks > span")
    expect(ticks.last).to_have_text("5.0 h")
    labels = ticks.all_inner_texts()
    assert labels[0] == "0 ms"
    assert len(labels) == len(set(labels))


def test_a_run_becomes_a_test_from_its_page(server, page, ledger):
    run = server.start(refund(), ledger.input | {"to": "Ada"})
    open_run(page, run)

    press(page, "Save as test")
    press(page, "Open")

    expect(page).to_have_url(re.compile(f"/workflows/{run['workflow']}/tests"))
    expect(page.get_by_text("completed with paid").first).to_be_visible()


def test_a_failed_run_is_retried_on_the_draft_and_its_write_asks_on_the_page(server, page, ledger):
    flow = refund()
    flow.document["nodes"][2]["input"]["arguments"]["note"] = expr("input.missing")
    run = server.start(flow, ledger.input | {"to": "Ada"})
    redraft(server.cluster, run["workflow"], nodes=refund().document["nodes"])
    open_run(page, run)
    press(page, "Show the step that failed: pay")
    expect(panel(page).get_by_role("alert")).to_contain_text("missing")

    press(page, "Retry")
    choose(page, "The current draft")
    confirm(page, "Start retry")
    expect(card(page, "pay")).to_have_attribute("data-status", "asking")
    assert ledger.notes == []
    panel(page).get_by_role("button", name=re.compile("^(Approve|Allow)")).click()
    expect(result(page)).to_contain_text("Ada")
    assert ledger.notes == ["paid"]

    press(page, "More actions")
    page.get_by_role("menuitem", name="Pin its outputs").click()
    confirm(page, "Pin and open the editor")
    expect(card(page, "think")).to_contain_text("Pinned")


def test_a_waiting_run_is_signalled_cancelled_and_deleted(server, page):
    schema = {"type": "object", "required": ["code"], "properties": {"code": {"type": "string"}}}
    flow = flow_with_tools().add("hear", "await-signal", signal="go", schema=schema)
    run = server.start(flow.then("rest", "sleep", duration="1d"))
    open_run(page, run)

    press(page, "Send a signal")
    box(dialog(page), "Code").fill("A-1")
    confirm(page, "Send signal")
    expect(card(page, "rest")).to_have_attribute("data-status", "waiting")
    row(page, "hear").click()
    expect(part(page, "Output")).to_contain_text("A-1")
    press(page, "Cancel run")
    expect(dialog(page).get_by_role("button", name="Cancel")).to_have_text(["Cancel the run"])
    confirm(page, "Let it go on")
    press(page, "Cancel run")
    confirm(page, "Cancel the run")
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
    press(page, "More actions")
    page.get_by_role("menuitem", name="Delete run").click()
    confirm(page, "Delete run")
    expect(page.get_by_role("heading", name="Runs", exact=True)).to_be_visible()
    assert server.api.get(f"/runs/{run['id']}").status_code == 404


def test_an_open_page_follows_its_run_onto_a_newer_version(server, page):
    flow = flow_with_tools().add("hear", "await-signal", signal="go").then("z", "end")
    run = server.start(flow)
    open_run(page, run)
    flow.document["nodes"][1]["label"] = "Finish"
    redraft(server.cluster, run["workflow"], nodes=flow.document["nodes"])
    put_to_work(server.cluster, run["workflow"])

    server.api.post(f"/deployments/{run['deployment']}/moves").raise_for_status()

    expect(panel(page)).to_contain_text("operator moved this run from version 1 to version 2")
    expect(card(page, "z")).to_contain_text("Finish")


def test_the_dashboard_plots_a_deployments_runs_and_leads_to_its_failures(server, page, ledger):
    name = server.deploy(refund())
    page.goto(f"/deployments/{name}")
    follow(page, "Dashboard")
    expect(page.get_by_text("No runs in the last 7 days")).to_be_visible()
    for more in ({"to": "Ada"}, {"to": "Bo"}, {"to": "Cy"}, {}):
        server.start(name, ledger.input | more)

    choose(page, "24 hours")
    expect(page.get_by_role("region", name="Cost")).to_contain_text("60 tokens")
    expect(page.get_by_role("application")).to_have_count(5)
    expect(page.get_by_role("region", name="Failures").locator(".recharts-rectangle")).to_have_count(1)
    assert axe_findings(page) == []
    follow(page, "25% of those that completed or failed")
    expect(listed(page, "Runs")).to_have_text([re.compile("Failed")])
