import time
from datetime import timedelta

import pytest
from django.utils import timezone

from editor.audit.models import AuditEntry
from editor.files import services as files
from editor.files.models import StoredFile
from editor.files.tidying import delete_unused_files
from editor.inbox import history, lookups, rows
from editor.inbox.models import Request
from editor.operations import pruning
from editor.operations.backup.locking import files_lock, unless_backing_up
from editor.runs.models import Blob, Callback, Commit, Run
from editor.runs.storage.commits import append_events
from editor.workflows.models import Version


@pytest.fixture(autouse=True)
def quickly(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(pruning, "PAUSE_SECONDS", 0)


@pytest.fixture
def keep_for(api):
    def apply(days, **more):
        assert api.put("/retention", {"runDays": days, **more}).status_code == 200
        pruning.prune_due()
        return set(Run.objects.all())

    return apply


def journal(run, given):
    append_events(run.id.hex, [{"seq": 1, "type": "run.started", "node": None, "input": given}])
    return run


def ask(run, kind="approval", **fields):
    asked = {"kind": kind, "title": "Pay?", **fields}
    rows.follow_events(
        run.workspace_id, run.id.hex, [{"type": "request.opened", "seq": 2, "step": 1, "node": "a", "request": asked}]
    )
    return lookups.with_origin(Request.objects.filter(run=run)).get()


def test_nothing_is_deleted_until_retention_is_set(api, stored_run, keep_for):
    ancient = stored_run(ended=900)

    pruning.prune_due()

    assert api.get("/retention").json() == {"runDays": None, "testRunDays": None, "appliedAt": None, "deleted": 0}
    assert keep_for(None) == {ancient}


def test_runs_go_with_their_journals_once_they_have_been_over_for_long_enough(api, stored_run, keep_for):
    for status in ("completed", "failed", "cancelled"):
        journal(stored_run(status, ended=31), "x" * 100_000)
    recent = stored_run(ended=29)
    assert api.get("/retention/preview?runDays=30").json() == {"runs": 3}

    assert keep_for(30) == {recent}

    assert not Commit.objects.exists()
    assert not Blob.objects.exists()
    assert api.get("/retention").json()["deleted"] == 3


def test_a_run_that_has_not_ended_stays_however_old(stored_run, keep_for):
    live = {stored_run(status, wake_at=time.time() - 1e7) for status in ("waiting", "queued", "running")}

    assert keep_for(1, testRunDays=1) == live


def test_a_run_stays_while_a_person_or_its_caller_has_yet_to_hear(stored_run, keep_for):
    in_doubt, calling, called = (stored_run("failed", ended=90) for _ in range(3))
    ask(in_doubt, "in-doubt")
    Callback.objects.create(run=calling, url="https://example.com", due_at=timezone.now())
    Callback.objects.create(run=called, url="https://example.com", delivered_at=timezone.now())

    assert keep_for(30) == {in_doubt, calling}


def test_test_runs_can_have_a_period_of_their_own(shop, stored_run, keep_for):
    draft = Version.objects.create(workspace=shop.workspace, workflow=shop.version.workflow, document={})
    real, new_test, _ = stored_run(ended=90), stored_run(ended=2, version=draft), stored_run(ended=8, version=draft)

    assert keep_for(None, testRunDays=7) == {real, new_test}
    assert keep_for(1) == set()


def test_another_workspace_keeps_its_runs(stored_run, foreign_shop, keep_for):
    theirs = stored_run(ended=90, of=foreign_shop)

    assert keep_for(1) == {theirs}


def test_who_decided_what_outlasts_the_run_and_its_files_do_not(api, shop, stored_run, keep_for):
    own, shared, unrelated = (
        files.store(shop.workspace_id, files.arrival(name, None, name.encode())) for name in ("own", "shared", "other")
    )
    old = journal(stored_run(ended=90), [own, shared])
    journal(stored_run("waiting"), {"padding": "x" * 100_000, "file": shared})
    history.record(ask(old, arguments={"bill": own}), "approve", by="ada", final=True)
    rows.close(Request.objects.all(), Request.Status.ANSWERED)

    assert old not in keep_for(30)
    with files_lock():
        unless_backing_up(delete_unused_files)
    assert StoredFile.objects.count() == 3
    unless_backing_up(delete_unused_files)

    assert [files.read_file(shop.workspace_id, each["fileId"]) for each in (own, shared, unrelated)] == [
        None,
        b"shared",
        b"other",
    ]
    (entry,) = history.Entry.objects.all()
    assert (entry.by, entry.action, entry.facts["arguments"], entry.run) == ("ada", "approve", {"bill": own}, old.id)


def test_it_works_in_batches_oldest_first_and_stops_at_a_change_of_mind(api, stored_run, keep_for, monkeypatch):
    runs = [stored_run(ended=90, created_at=timezone.now() - timedelta(200 - each)) for each in range(5)]
    monkeypatch.setattr(pruning, "RUNS_AT_ONCE", 2)
    monkeypatch.setattr(pruning.time, "sleep", lambda _: api.put("/retention", {"runDays": None}))

    assert keep_for(30) == set(runs[2:])


def test_only_an_admin_in_person_sets_it_and_that_is_recorded(api, api_as):
    for caller in (api_as("deployer"), api_as("admin", is_agent=True)):
        assert caller.put("/retention", {"runDays": 1}).status_code == 403
    for days in (0, -1, 1.5, "7", True, 10**9):
        assert api.put("/retention", {"runDays": days}).status_code == 422

    api.put("/retention", {"runDays": 7})

    (entry,) = AuditEntry.objects.filter(action="retention.changed")
    assert (entry.by, entry.details["runDays"]) == ("operator", 7)
