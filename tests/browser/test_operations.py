import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from runtime.building import Flow
from tests.browser.pages import axe_findings, press
from tests.support.driving import Caller


def test_an_operator_sees_the_workers_and_sets_retention_knowing_what_it_deletes(cluster, page):
    run = Caller(cluster).start(Flow("long-forgotten").add("z", "end"))
    with closing(sqlite3.connect(cluster.data / "flowyard.sqlite3", timeout=30)) as database, database:
        aged = "UPDATE runs_run SET created_at = :then, ended_at = :then WHERE id = :id"
        database.execute(aged, {"then": "1900-01-01 00:00:00", "id": run["id"].replace("-", "")})
    page.goto("/operations")
    parts, retention = (page.get_by_role("region", name=name) for name in ("Workers and schedulers", "Retention"))
    expect(parts.get_by_text("Working")).to_have_count(2)
    expect(retention.get_by_text("Kept for good")).to_have_count(2)

    retention.get_by_role("button", name="Change").click()
    page.get_by_label("Days to keep runs").fill("36500")
    expect(page.get_by_text("This deletes 1 run now")).to_be_visible()
    assert axe_findings(page) == []
    press(page, "Save and delete 1 run")

    expect(retention).to_contain_text("1 run · checked")
    assert cluster.api().get(f"/runs/{run['id']}").status_code == 404


def test_a_stall_is_spelt_out_with_its_fix(page):
    def stall(route):
        found = route.fetch().json()
        found["troubles"] = [{"code": "queue-stalled", "message": "Nobody takes runs.", "fix": "Start `a worker`."}]
        found["server"]["queue"] |= {"queued": 1200, "stalled": 1100}
        found["overdueTimers"] = [
            {"dueAt": "2020-01-01T00:00:00Z", "name": "nightly", "run": None, "deployment": "shop"}
        ]
        route.fulfill(json=found)

    page.route("**/api/v1/operations", stall)
    page.goto("/operations")

    expect(page.get_by_role("alert")).to_have_text("Nobody takes runs.Start a worker.")
    expect(page.get_by_text("1,100 stalled")).to_be_visible()
    expect(page.get_by_role("link", name="nightly")).to_have_attribute("href", "/deployments/shop/triggers")
    assert axe_findings(page) == []
    page.unroute_all(behavior="wait")
