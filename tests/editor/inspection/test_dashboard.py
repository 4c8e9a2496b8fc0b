from datetime import datetime, timedelta

import pytest

from editor.inbox.models import Request

pytestmark = pytest.mark.django_db(transaction=True)


def dashboard(api, query="span=month"):
    return api.get(f"/deployments/shop/dashboard?{query}").json()


def test_runs_failures_and_cost_are_counted_in_the_period_in_which_they_started(api, stored_run):
    stored_run(ago=timedelta(days=40), spent_usd=9)
    stored_run("failed", ago=timedelta(days=2), spent_usd=0.1, spent_input=30, spent_output=4)
    stored_run(ago=timedelta(days=2), spent_usd=0.2)
    stored_run("waiting", seconds=None)

    shown = dashboard(api)

    assert [period["runs"] for period in shown["periods"]] == [0] * 27 + [2, 0, 1]
    facts = ("runs", "completed", "failed", "usd", "inputTokens", "outputTokens")
    assert [shown["periods"][-3][fact] for fact in facts] == [2, 1, 1, 0.3, 30, 4]
    assert [shown["total"][fact] for fact in facts] == [3, 1, 1, 0.3, 30, 4]


def test_latency_is_the_median_and_95th_percentile_of_completed_runs(api, stored_run):
    for milliseconds in range(1, 41):
        stored_run(seconds=milliseconds / 1000)
    stored_run("cancelled", seconds=900)

    shown = dashboard(api)

    assert shown["total"]["latency"] == {"count": 40, "median": 0.02, "p95": 0.038}
    assert shown["periods"][0]["latency"] == {"count": 0, "median": None, "p95": None}


def test_waiting_for_people_counts_open_requests_until_now_and_leaves_notices_out(api, stored_run):
    run = stored_run("waiting", ago=timedelta(hours=3), seconds=None)
    opened = {"workspace_id": run.workspace_id, "run": run, "step": 2, "asked": {}, "created_at": run.created_at}
    Request.objects.create(**opened, seq=3, kind="approval", closed_at=run.created_at + timedelta(minutes=5))
    Request.objects.create(**opened, seq=4, kind="consent")
    Request.objects.create(**opened, seq=5, kind="notice")

    waiting = dashboard(api)["total"]["waiting"]

    assert waiting == {"count": 2, "median": 300, "p95": pytest.approx(3 * 3600, abs=60)}


def test_days_begin_at_the_viewers_midnight(api, deployment):
    starts = [period["start"] for period in dashboard(api, "span=quarter&utcOffset=330")["periods"]]

    assert len(starts) == 90
    assert {f"{datetime.fromisoformat(start):%H:%M}" for start in starts} == {"18:30"}
