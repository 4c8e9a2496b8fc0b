from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from editor.deployments.models import Deployment
from editor.operations.models import Process
from editor.runs.models import Run
from runtime.engine.conversation import no_usage
from tests.support.documents import document, publish


def deploy(api, name):
    publish(api, document(name))
    assert api.put(f"/deployments/{name}", {"workflow": name}).status_code < 300
    return Deployment.objects.get(name=name)


@pytest.fixture
def shop(api):
    return deploy(api, "shop")


@pytest.fixture
def foreign_shop(api, outsider):
    return deploy(outsider, "foreign")


@pytest.fixture
def stored_run(shop):
    """Makes a run's row. It has ended if `ended` says how many days ago."""

    def make(status="completed", ended=None, of=shop, **columns):
        row = {"workspace_id": of.workspace_id, "workflow_id": of.version.workflow_id, "version": of.version}
        row |= {"summary": {"outcome": None, "error": None, "usage": no_usage()}, "setup": {}, "deployment": of}
        row |= {"created_at": timezone.now() - timedelta(1000), "ended_at": ended and timezone.now() - timedelta(ended)}
        return Run.objects.create(status=status, **row | columns)

    return make


@pytest.fixture
def process(db):
    """Makes a report. Moments are given as seconds ago."""

    def make(role="worker", *, seen=0, worked=0, took_run=3600, **columns):
        ago = {"started_at": 3600, "seen_at": seen, "worked_at": worked, "took_run_at": took_run}
        moments = {name: timezone.now() - timedelta(seconds=seconds) for name, seconds in ago.items()}
        load = {"runs": 0, "capacity": 10} if role == "worker" else {}
        return Process.objects.create(id=uuid4(), role=role, host="box", pid=7, version="1", **moments | load | columns)

    return make
