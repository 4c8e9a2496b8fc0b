"""What a later release wrote is refused, and never misread."""

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from editor.rest.problems import Refusal
from editor.runs.models import Run
from editor.runs.storage.commits import append_events
from editor.runs.worker.runner import Driven, Runner
from editor.server.bootstrap import prepare
from runtime.checker import check
from tests.support.documents import document


@pytest.mark.parametrize("kind", ["workflow", "playbook"])
def test_a_document_in_a_newer_format_has_that_as_its_one_problem(kind):
    (problem,) = check({"format": 2, "kind": kind, "name": "later", "unheardOf": True})

    assert (problem.code, problem.fix) == ("newer-format", "Upgrade Flowyard.")


def test_a_document_may_state_todays_format():
    assert check(document("now") | {"format": 1}) == []


def test_a_newer_journal_is_left_as_it_is_by_a_worker_and_refused_by_the_api(transactional_db, api, shop, caplog):
    run_id = api.post("/deployments/shop/runs", {}).json()["id"].replace("-", "")
    started = {"seq": 1, "at": "2030-01-01T00:00:00.000Z", "type": "run.started", "node": None, "format": 2}
    append_events(run_id, [started | {"input": None, "context": {}, "trigger": "api"}])
    Run.objects.update(has_journal=True)
    runner = Runner()

    runner.loop.run_until_complete(runner._drive_or_release(run_id, Driven(None)))
    runner.loop.close()

    assert Run.objects.values_list("status", "recoveries").get() == ("queued", 0)
    assert "is in format 2" in caplog.text
    refused = api.post(f"/runs/{Run.objects.get().id}/fork", {})
    assert (refused.status_code, refused.json()["code"]) == (409, "newer-format")


def test_a_server_does_not_start_on_a_database_that_a_later_release_migrated(db):
    MigrationRecorder(connection).record_applied("runs", "9999_later")

    with pytest.raises(Refusal, match="A later release of Flowyard has migrated this database"):
        prepare()
