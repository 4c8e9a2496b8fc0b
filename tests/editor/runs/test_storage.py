"""Commits, the fence and the mailbox, without a worker."""

import json
from uuid import uuid4

import pytest

from editor.accounts.authentication import actor_for_token
from editor.authoring import trials
from editor.inbox import rows
from editor.inbox.models import Request
from editor.inbox.services import answer_request
from editor.rest.problems import Refusal
from editor.runs import lookups, recovery, services
from editor.runs.models import Blob, Run
from editor.runs.shapes import StartIn
from editor.runs.storage.commits import Claim, store_commit
from editor.runs.storage.reading import read_events
from runtime.building import Flow
from runtime.engine.conversation import no_usage
from runtime.engine.journal import Commit, Fenced

AT = "2027-01-04T09:00:00.000Z"
APPROVAL = {"type": "request.opened", "step": 2, "node": "a", "request": {"kind": "approval", "title": "Go?"}}


@pytest.fixture
def actor(api):
    return actor_for_token(api.token)


@pytest.fixture
def run(api, actor):
    api.post("/workflows", {"source": json.dumps(Flow("f").add("a", "await-signal", signal="go").document)})
    return Run.objects.get(id=trials.start_test(actor, "f", uuid4(), StartIn()).id)


def claim(run, owner="one"):
    return Claim(run.id.hex, run.workspace_id, run.version_id, owner)


def commit(seq, *events, status="running"):
    stamped = [{"seq": seq + at, "at": AT, "node": None, **event} for at, event in enumerate(events or [{"type": "x"}])]
    return Commit(stamped, [], no_usage(), knows_of_cancel=False, status=status)


def test_of_two_workers_given_one_nudge_only_the_first_gets_the_run(run):
    assert store_commit(claim(run, "one"), commit(1))

    with pytest.raises(Fenced):
        store_commit(claim(run, "two"), commit(1))


def test_a_worker_that_read_the_journal_too_early_collides_and_claims_nothing(run):
    assert store_commit(claim(run, "one"), commit(1, status="waiting"))

    with pytest.raises(Fenced):
        store_commit(claim(run, "two"), commit(1))
    assert Run.objects.values_list("status", "owner").get() == ("waiting", None)


def test_an_owner_whose_lease_expired_can_append_nothing(run):
    stale = claim(run)
    store_commit(stale, commit(1))
    Run.objects.update(lease_until=0)

    recovery.sweep()

    with pytest.raises(Fenced):
        store_commit(stale, commit(2))
    assert Run.objects.get().status == "queued"


def test_a_run_cannot_let_go_with_mail_unread_or_go_on_past_a_cancel(run, actor):
    owner = claim(run)
    store_commit(owner, commit(1))

    services.send_signal(actor, run.id, "go", None, None)
    assert (store_commit(owner, commit(2, status="waiting")), store_commit(owner, commit(2))) == (False, True)
    services.cancel_run(actor, run.id)
    assert not store_commit(owner, commit(3))


def test_a_final_status_is_never_overwritten(run):
    store_commit(claim(run), commit(1, {"type": "run.completed", "outcome": "ok", "output": 1}, status="completed"))

    recovery.recover_at_start()
    recovery.give_up(run.id.hex, "one")
    with pytest.raises(Fenced):
        store_commit(claim(run, "two"), commit(2))

    assert Run.objects.get().status == "completed"


def test_a_run_that_cannot_even_be_wound_up_is_failed_from_outside(run):
    store_commit(claim(run), commit(1, APPROVAL))

    for _ in range(recovery.MOST_RECOVERIES + 2):
        recovery.give_up(run.id.hex, "one")

    assert (Run.objects.get().status, Request.objects.get().status) == ("failed", "withdrawn")
    assert read_events(run.id.hex)[-1]["error"]["code"] == "stalled"


def test_an_answer_that_came_first_beats_the_time_out(run, actor):
    store_commit(claim(run), commit(1, APPROVAL, status="waiting"))

    answer_request(actor, Request.objects.get().id, {"decision": "approve"})

    assert not rows.expire(run.workspace_id, run.id.hex, 1)
    assert Run.objects.get().status == "queued"


def test_a_big_value_is_stored_once_wherever_it_appears(run):
    big, owner = "x" * 100_000, claim(run)
    batches = [
        commit(1, {"type": "x", "input": big}),
        commit(2, {"type": "x", "output": {"inner": {"text": big, "n": 1}}}),
    ]

    for batch in batches:
        store_commit(owner, batch)

    assert Blob.objects.count() == 1
    assert read_events(run.id.hex) == [event for batch in batches for event in batch.events]


def test_another_workspace_finds_neither_the_run_nor_its_requests(run, outsider):
    store_commit(claim(run), commit(1, APPROVAL))
    stranger = actor_for_token(outsider.token)

    for attempt in (
        lambda: lookups.find_run(stranger, run.id),
        lambda: lookups.document_of(stranger, run.id),
        lambda: services.cancel_run(stranger, run.id),
        lambda: services.send_signal(stranger, run.id, "go", None, None),
        lambda: answer_request(stranger, Request.objects.get().id, {"decision": "approve"}),
    ):
        with pytest.raises(Refusal, match="There is no"):
            attempt()
    assert not lookups.can_see(stranger, run.id)
    assert not lookups.visible_runs(stranger).exists()


def test_an_agent_cannot_reach_a_host_by_testing_a_draft(api_as):
    agent = api_as("editor", is_agent=True)
    flow = Flow("f", permissions={"hosts": ["api.example.com"]}).add("a", "set")
    agent.post("/workflows", {"source": json.dumps(flow.document)})

    with pytest.raises(Refusal, match="agent token"):
        trials.start_test(actor_for_token(agent.token), "f", uuid4(), StartIn())
