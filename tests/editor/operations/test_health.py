import time
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from editor.operations import counting, totals
from editor.operations.models import Process
from editor.triggers.models import Trigger

LONG_AGO = 3600


def codes(response):
    found = response.json().get("codes", [])
    assert response.status_code == (503 if found else 200)
    return found


@pytest.fixture
def passed_over(stored_run):
    return lambda **columns: stored_run("queued", wake_at=time.time() + 30, nudges=4, **columns)


def test_an_idle_server_is_healthy_but_ready_only_with_a_worker_and_a_scheduler(client, process):
    assert codes(client.get("/healthz")) == []
    assert codes(client.get("/readyz")) == ["no-worker", "no-scheduler"]

    process(), process("scheduler")

    assert codes(client.get("/readyz")) == []


@pytest.mark.parametrize(("facts", "state"), [({"worked": LONG_AGO}, "stalled"), ({"seen": LONG_AGO}, "lost")])
def test_a_process_that_is_alive_but_does_no_work_does_not_count(client, api, process, facts, state):
    process(**facts), process("scheduler", **facts)

    assert codes(client.get("/readyz")) == ["no-worker", "no-scheduler"]
    assert [each["state"] for each in api.get("/operations").json()["server"]["processes"]] == [state, state]


def test_parts_that_are_starting_are_no_trouble_but_not_ready_either(client, api, process):
    for role in ("worker", "scheduler"):
        process(role, started_at=timezone.now(), worked_at=None)

    assert codes(client.get("/readyz")) == ["no-worker", "no-scheduler"]
    assert api.get("/operations").json()["troubles"] == []


def test_runs_that_a_live_worker_does_not_take_are_a_stall(client, process, passed_over):
    process(), passed_over()

    assert codes(client.get("/healthz")) == ["queue-stalled"]
    assert client.get("/livez").status_code == 200


def test_a_long_queue_that_moves_is_no_stall(client, process, passed_over):
    process(took_run=1), passed_over()

    assert codes(client.get("/healthz")) == []


def test_a_run_that_waits_its_turn_is_stalled_only_once_no_worker_is_left(client, process, passed_over):
    worker, _ = process(), passed_over(is_limited=True)
    assert codes(client.get("/healthz")) == []

    worker.delete()

    assert codes(client.get("/healthz")) == ["queue-stalled"]


def test_full_workers_are_named_as_the_cause(client, process, passed_over):
    process(runs=10, worked=LONG_AGO), passed_over()

    assert "Every worker is full" in client.get("/healthz").json()["detail"]


def test_with_no_scheduler_each_kind_of_neglect_shows(client, api, stored_run):
    stored_run("waiting", wake_at=time.time() + LONG_AGO), stored_run("queued", wake_at=time.time() + 3)
    assert codes(client.get("/healthz")) == []

    stored_run("queued", wake_at=time.time() - LONG_AGO)
    stored_run("waiting", wake_at=time.time() - LONG_AGO)
    stored_run("running", owner="gone", lease_until=time.monotonic() - LONG_AGO)

    assert codes(client.get("/healthz")) == ["queue-stalled", "timers-overdue", "runs-abandoned"]
    counted = {"queued": 2, "running": 1, "waiting": 2, "stalled": 1, "overdue": 1, "abandoned": 1}
    assert api.get("/operations").json()["queue"] == counted


def test_overdue_runs_and_schedules_are_listed_oldest_first(api, stored_run):
    run = stored_run("waiting", wake_at=time.time() - LONG_AGO)
    api.put("/deployments/shop/triggers/nightly", {"type": "schedule", "cron": "0 3 * * *"})
    Trigger.objects.update(next_at=timezone.now() - timedelta(1))

    timers = api.get("/operations").json()["overdueTimers"]

    assert [(each["name"], each["run"]) for each in timers] == [("nightly", None), ("shop", str(run.id))]


def test_a_database_that_is_down_fails_health_but_not_liveness(client, monkeypatch):
    def fail():
        raise OperationalError

    monkeypatch.setattr(Process.objects, "all", fail)

    assert (client.get("/healthz").json()["code"], client.get("/livez").status_code) == ("database-down", 200)


def test_only_the_operator_learns_anything_of_other_workspaces(api, api_as, process, stored_run, foreign_shop):
    process(runs=3), process("scheduler")
    admin = api_as("admin")
    before = admin.get("/operations").json()

    stored_run("waiting", of=foreign_shop, wake_at=time.time() - LONG_AGO)

    assert admin.get("/operations").json() == before
    assert (before["server"], before["workers"], before["troubles"]) == (None, 1, [])
    seen = api.get("/operations").json()
    assert (seen["server"]["queue"]["overdue"], seen["queue"]["overdue"], seen["overdueTimers"]) == (1, 0, [])
    assert [each["code"] for each in seen["troubles"]] == ["timers-overdue"]


def test_metrics_are_for_the_operator_and_the_metrics_token_alone(client, api, api_as, monkeypatch):
    def status(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code

    assert (client.get("/metrics").status_code, status(""), status("scraper")) == (401, 401, 401)
    assert (status(api_as("admin").token), status(api.token)) == (403, 200)

    monkeypatch.setenv("FLOWYARD_METRICS_TOKEN", "scraper")

    assert (status("scraper"), status("scrapér"), status("")) == (200, 401, 401)


def test_counts_are_stored_once_and_histograms_add_up(api, monkeypatch):
    monkeypatch.setattr(totals, "_stored", dict(counting.counts))
    for seconds in (0.1, 0.2, 1e6):
        counting.count_duration("call_seconds", "tool", seconds)
        totals.store_counts()
    totals.store_counts()

    families = text_string_to_metric_families(api.client.get("/metrics").text)

    samples = (each for family in families for each in family.samples if each.labels.get("kind") == "tool")
    buckets = {each.labels["le"]: each.value for each in samples if "le" in each.labels}
    assert [buckets[bound] for bound in ("0.025", "0.1", "0.25", "86400.0", "+Inf")] == [0, 1, 2, 2, 3]
