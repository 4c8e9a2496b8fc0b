"""Every release's stored data opens in this one, on both databases, and its waiting runs go on."""

import json
from pathlib import Path

import pytest

from tests.stored.resuming import resume_all
from tests.stored.waits import MODEL_KEY, model, waits
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller, ok
from tests.support.model_server import ModelServer
from tests.support.services import shared_postgres

FIXTURES = sorted(Path(__file__).parent.glob("*.zip"))


def contents_of(fixture):
    return json.loads(fixture.with_suffix(".json").read_text())


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
@pytest.mark.parametrize("mode", MODES)
def test_a_releases_data_opens_and_every_waiting_run_goes_on(fixture, mode, tmp_path):
    (tmp_path / "data").mkdir()  # So that it gets no database, whose tables would be today's.
    with (
        ModelServer(model, key=MODEL_KEY) as scripted,
        Cluster(mode, tmp_path, {"MODEL_URL": scripted.url}, parts=()) as cluster,
    ):
        if mode == "distributed":
            cluster.env["DATABASE_URL"] = shared_postgres().new_database()

        cluster.cli("restore", fixture)
        cluster.start("serve")

        resume_all(server := Caller(cluster), contents_of(fixture))
        assert ok(server.api.post("/toolsets/calendar/test"))["state"] == "healthy"


def test_every_kind_of_wait_is_in_some_fixture():
    assert waits().keys() <= {name for fixture in FIXTURES for name in contents_of(fixture)["runs"]}
