from datetime import timedelta

import pytest
from django.utils import timezone

from editor.deployments.models import Deployment
from editor.runs.models import Run
from runtime.engine.conversation import no_usage
from tests.support.documents import document, publish


@pytest.fixture
def deployment(api):
    publish(api, document("shop"))
    assert api.put("/deployments/shop", {"workflow": "shop"}).status_code < 300
    return Deployment.objects.get()


@pytest.fixture
def stored_run(deployment):
    """Makes the row of a run that started `ago` and took `seconds`."""

    def make(status="completed", ago=timedelta(), seconds=1, **columns):
        created_at = timezone.now() - ago
        return Run.objects.create(
            workspace_id=deployment.workspace_id,
            workflow_id=deployment.version.workflow_id,
            version=deployment.version,
            deployment=deployment,
            status=status,
            setup={},
            summary={"outcome": columns.get("outcome"), "error": None, "usage": no_usage()},
            created_at=created_at,
            ended_at=None if seconds is None else created_at + timedelta(seconds=seconds),
            **columns,
        )

    return make
