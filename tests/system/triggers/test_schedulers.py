import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pytest

from tests.support.services import wait_until
from tests.support.triggers import workflow

# In Berlin the clocks go back from 03:00 to 02:00 an hour after this, and forward an hour after the second.
AUTUMN, SPRING = datetime(2097, 10, 27, tzinfo=UTC), datetime(2098, 3, 30, tzinfo=UTC)
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Clock:
    """Far ahead, so that the installation's own scheduler has nothing to do."""

    def __init__(self, cluster, database):
        self._folder, self._database = cluster.folder, database

    def set(self, moment):
        (self._folder / "clock.new").write_text(moment.isoformat())
        (self._folder / "clock.new").replace(self._folder / "clock")
        due = "SELECT 1 FROM triggers_trigger WHERE next_at <= %s"
        wait_until(lambda: not self._database.execute(due, [moment]).fetchone(), "the schedulers")

    def first_firing(self, trigger, moment):
        self._database.execute("UPDATE triggers_trigger SET next_at = %s WHERE name = %s", [moment, trigger["name"]])


@pytest.fixture
def clock(rig, monkeypatch):
    cluster = rig.cluster
    with psycopg.connect(cluster.env["DATABASE_URL"], autocommit=True) as database:
        clock = Clock(cluster, database)
        clock.set(LONG_AGO)
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "program", [sys.executable, str(Path(__file__).with_name("set_clock.py"))])
            cluster.start("scheduler-a", "scheduler-b")
        yield clock
        cluster.kill("scheduler-a", "scheduler-b")


@pytest.mark.parametrize("rig", ["distributed"], indirect=True)
def test_two_schedulers_fire_each_occurrence_once_across_both_clock_changes(rig, clock):
    def schedule(name, cron, first):
        given = {"expr": "event.scheduledAt[5:]"}
        trigger = rig.trigger(workflow(), name, type="schedule", cron=cron, timeZone="Europe/Berlin", input=given)
        clock.first_firing(trigger, first)
        return trigger

    def fired(triggers, start):
        for step in range(-2, 5):
            clock.set(start + step * timedelta(minutes=30, seconds=1) + timedelta(seconds=5))
        outputs = [[rig.output(run["id"]) for run in rig.runs(trigger)] for trigger in triggers]
        for trigger in triggers:
            assert set(rig.statuses(trigger)) == {"started"}
            rig.api.delete(rig.path_of(trigger))
        clock.set(LONG_AGO)
        return outputs

    hour = timedelta(hours=1)
    autumn = [schedule("hourly", "0 * * * *", AUTUMN - hour), schedule("nightly", "30 2 * * *", AUTUMN + hour / 2)]
    assert fired(autumn, AUTUMN) == [
        ["10-27T01:00:00+02:00", "10-27T02:00:00+02:00", "10-27T02:00:00+01:00", "10-27T03:00:00+01:00"],
        ["10-27T02:30:00+02:00"],
    ]
    spring = [schedule("hourly", "0 * * * *", SPRING - hour), schedule("nightly", "0,30 1,2 * * *", SPRING)]
    assert fired(spring, SPRING) == [
        ["03-30T00:00:00+01:00", "03-30T01:00:00+01:00", "03-30T03:00:00+02:00", "03-30T04:00:00+02:00"],
        ["03-30T01:00:00+01:00", "03-30T01:30:00+01:00", "03-30T03:00:00+02:00"],
    ]
    assert rig.cluster.log("scheduler-a") == rig.cluster.log("scheduler-b") == "The scheduler is ready.\n"
