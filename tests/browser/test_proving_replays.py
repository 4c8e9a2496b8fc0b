"""Replaying real runs before a deploy, and moving the waiting ones after it."""

from playwright.sync_api import expect

from tests.browser.pages import axe_findings, press
from tests.browser.proving import change_nodes, create_review, limit, pay
from tests.browser.releasing import confirm, dialog, listed, put_to_work, release
from tests.support.services import wait_until


def linked(within):
    return {link.get_attribute("href").removeprefix("/runs/") for link in within.get_by_role("link").all()}


def test_a_replay_catches_a_changed_branch_and_groups_the_runs_that_it_affects(cluster, page):
    create_review(cluster, "replayed")
    path = put_to_work(cluster, "replayed")
    _, *affected = (pay(cluster, "replayed", amount)["id"] for amount in (20, 60, 80))
    change_nodes(cluster, "replayed", small=limit(50))
    release(cluster, "replayed")

    page.goto(path)
    press(page, "Deploy…")
    tally = dialog(page).get_by_role("status", name="Replay")
    expect(tally).to_have_text("2 of 3 runs would go differently")
    expect(listed(page, "Divergences")).to_contain_text(["Pathsmall2 runs", "Requestreview2 runs"])
    branch, question = listed(page, "Divergences").all()
    expect(branch.get_by_role("definition")).to_have_text(['takes "true"', 'takes "false"'])
    assert linked(branch) == set(affected)
    assert axe_findings(page) == []
    press(question, "Show 1 more with other values")
    expect(question.get_by_role("definition")).to_contain_text(["Nothing", "Pay $80", "Nothing", "Pay $60"])

    dialog(page).get_by_label("Version").select_option("1")
    expect(tally).to_have_text("0 of 3 runs would go differently")
    with page.expect_request("**/replay") as sent:
        page.get_by_label("Runs to replay").select_option("100")
    assert sent.value.post_data_json["runs"] == 100
    dialog(page).get_by_label("Deployment").select_option("A new one…")
    expect(dialog(page).get_by_role("region", name="Replay")).to_be_hidden()


def test_a_waiting_run_that_fits_is_moved_and_completes_on_the_new_version(cluster, page):
    create_review(cluster, "moving")
    path = put_to_work(cluster, "moving")
    misfit, fitting = (pay(cluster, "moving", amount) for amount in (150, 900))
    change_nodes(cluster, "moving", small=limit(200), cleared={"input": "paid by version 2"})
    release(cluster, "moving")

    page.goto(f"{path}?tab=settings")
    press(page, "Deploy…")
    confirm(page, "Deploy")
    waiting = page.get_by_role("region", name="Waiting runs")
    reasons = listed(waiting, "Runs that do not fit")
    expect(reasons).to_contain_text(['"small" takes "true", where in the recording it takes "false"'])
    assert linked(reasons) == {misfit["id"]}
    assert linked(waiting.get_by_role("group", name="Runs that fit")) == {fitting["id"]}
    assert axe_findings(page) == []
    press(waiting, "Move 1 run to v2")
    expect(page.get_by_text("Moved 1 run to version 2")).to_be_visible()
    expect(waiting.get_by_role("button")).to_have_count(0)

    assert approved(cluster, fitting) == (2, "paid by version 2")
    assert approved(cluster, misfit) == (1, {"cleared": True, "by": "operator"})
    page.reload()
    expect(page.get_by_role("region", name="Recent runs").get_by_role("listitem")).to_contain_text(["v2", "v1"])
    expect(waiting).to_be_hidden()


def approved(cluster, run):
    api = cluster.api()
    (request,) = api.get("/inbox", params={"run": run["id"]}).json()["items"]
    api.post(f"/inbox/{request['id']}/answer", json={"decision": "approve"}).raise_for_status()
    wait_until(lambda: api.get(f"/runs/{run['id']}").json()["status"] == "completed")
    ended = api.get(f"/runs/{run['id']}").json()
    return ended["version"], ended["output"]
