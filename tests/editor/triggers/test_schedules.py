from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise

import pytest

from editor.runs.models import Run
from editor.triggers.models import Trigger
from editor.triggers.schedules import chore
from editor.triggers.schedules.cron import firings

NOON = datetime(2040, 6, 1, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Santiago", "America/Havana", "Asia/Kolkata"])
@pytest.mark.parametrize("cron", ["0 * * * *", "30 0-23 * * *"])
def test_an_hourly_schedule_fires_each_real_hour_of_a_year(cron, zone):
    assert {two - one for one, two in pairwise(islice(firings(cron, zone, NOON), 366 * 24))} == {HOUR}


def test_a_time_that_comes_twice_fires_once_even_if_set_in_between():
    second_pass = datetime(2027, 10, 31, 1, 10, tzinfo=UTC)

    assert next(firings("30 2 * * *", "Europe/Berlin", second_pass)) == datetime(2027, 11, 1, 1, 30, tzinfo=UTC)


@pytest.fixture
def hourly(api, shop, monkeypatch):
    def tick(moment):
        monkeypatch.setattr(chore, "now", lambda: moment)
        chore.fire_due()
        return [
            (each["status"], each["source"][-9:]) for each in api.get(f"{shop}/it/deliveries").json()["items"][::-1]
        ]

    def make(**settings):
        assert api.put(f"{shop}/it", {"type": "schedule", "cron": "0 * * * *"} | settings).status_code == 200
        return tick

    make()
    Trigger.objects.update(next_at=NOON)
    return make


def test_of_missed_firings_only_the_latest_runs(hourly):
    assert hourly()(NOON + 24 * 400 * HOUR + 3.5 * HOUR) == [("skipped", "12:00 UTC"), ("started", "15:00 UTC")]


def test_missed_firings_can_be_skipped(hourly):
    tick = hourly(missed="skip")
    tick(NOON + HOUR / 2)

    assert tick(NOON + HOUR + timedelta(minutes=4)) == [("skipped", "12:00 UTC"), ("started", "13:00 UTC")]


@pytest.mark.parametrize(("overlap", "second"), [("allow", "started"), ("skip", "skipped")])
def test_overlapping_runs_follow_the_rule(hourly, overlap, second):
    tick = hourly(overlap=overlap)
    tick(NOON)
    tick(NOON + HOUR)
    Run.objects.update(status="completed")

    assert [status for status, _ in tick(NOON + 2 * HOUR)] == ["started", second, "started"]


def test_a_refused_firing_is_recorded_once(hourly):
    tick = hourly(input={"count": "many"})
    tick(NOON)

    assert tick(NOON + timedelta(seconds=1)) == [("refused", "12:00 UTC")]


def test_a_disabled_schedule_does_not_fire(hourly):
    assert hourly(enabled=False)(NOON) == []
