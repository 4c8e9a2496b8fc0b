"""When leases expire, and when a run counts as stalled."""

import json
from uuid import uuid4

import pytest

from editor.accounts.authentication import actor_for_token
from editor.authoring import trials
from editor.runs import recovery
from editor.runs.models import Run
from editor.runs.shapes import StartIn
from editor.runs.storage import leases
from runtime.building import Flow


@pytest.fixture
def expired(api):
    api.post("/workflows", {"source": json.dumps(Flow("f").add("a", "await-signal", signal="go").document)})
    trials.start_test(actor_for_token(api.token), "f", uuid4(), StartIn())
    Run.objects.update(status="running", owner="one", lease_until=0, wake_at=None)


def test_after_an_outage_workers_get_time_to_renew_before_their_runs_are_taken(expired):
    now = 0
    sweep = recovery.Sweeper(lambda: now)

    now = 100
    sweep()
    assert Run.objects.get().owner == "one"

    now += recovery.OUTAGE_SECONDS
    sweep()
    assert Run.objects.values_list("status", "owner").get() == ("queued", None)


def test_a_scheduler_that_has_just_started_takes_expired_runs_at_once(expired):
    recovery.Sweeper(lambda: 0)()

    assert Run.objects.get().owner is None


def test_a_run_is_not_taken_from_the_schedulers_own_process_until_that_has_dropped_it(expired, monkeypatch):
    driven = {Run.objects.get().id.hex}
    monkeypatch.setitem(leases.driven_here, "one", driven)

    recovery.sweep()
    assert Run.objects.get().owner == "one"

    driven.clear()
    recovery.sweep()
    assert Run.objects.get().owner is None
