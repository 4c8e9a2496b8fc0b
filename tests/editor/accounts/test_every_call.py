"""Every call that can change something checks the role and the token's scopes, whoever added it."""

import asyncio
import json
import re

import pytest

from editor.inbox import rows
from editor.inbox.models import Request
from editor.runs.models import Run
from editor.runs.storage.commits import append_events
from tests.support.api import Api
from tests.support.documents import document, publish
from tests.support.engine import played

pytestmark = pytest.mark.django_db(transaction=True)

CHANGE_NOTHING = ("/sources/read", "/sources/write")
OWN_TOKENS = ("/tokens", "/tokens/{token_id}")
TESTED_APART = ("/files", "/inbox/answers")
"""One takes no JSON, and the other gives a refusal for each answer."""
BODIES = {
    "/workflows": {"source": "name: two"},
    "/workflows/{name}/draft": {"revision": 1, "patch": []},
    "/workflows/{name}/nodes/{node}/runs": {"extent": "step"},
    "/workflows/{name}/nodes/{node}/preview": {"value": 1},
    "/workflows/{name}/tests": {"source": "{}"},
    "/workflows/{name}/tests/{case_id}": {"source": "{}"},
    "PUT /deployments/{name}": {"workflow": "one"},
    "/deployments/{name}/review": {"workflow": "one"},
    "/deployments/{name}/replay": {"workflow": "one"},
    "/deployments/{name}/triggers/{trigger}": {"type": "form"},
    "/runs/{run_id}/signals": {"name": "go"},
    "/runs/{run_id}/fork": {"draft": True},
    "/inbox/{request_id}/answer": {"decision": "approve"},
    "/inbox/{request_id}/comments": {"text": "Why?"},
    "/inbox/{request_id}/reassign": {"assignees": []},
    "/tool-calls": {"tool": "std/now"},
    "/model-setup": {"type": "none", "config": {}, "model": "none"},
    "/model-setup/models": {"type": "none", "config": {}},
}
"""For the calls that refuse `{}` before they look at who is asking."""


@pytest.fixture
def not_refused(api):
    publish(api, document("one"))
    api.put("/deployments/one", {"workflow": "one"})
    run = Run.objects.get(id=api.post("/deployments/one/runs", {}).json()["id"])
    append_events(run.id.hex, asyncio.run(played(json.dumps(document("one")))).events)
    asked = {"kind": "approval", "title": "Go?", "assignees": []}
    opened = {"type": "request.opened", "seq": 1, "step": 1, "node": "done", "request": asked}
    rows.follow_events(run.workspace_id, run.id.hex, [opened])
    known = {"name": "one", "node": "done", "run_id": run.id, "request_id": Request.objects.get().id}
    paths = {path.removeprefix("/api/v1"): calls for path, calls in api.get("/openapi.json").json()["paths"].items()}

    def not_refused(caller, *skipped):
        replies = {
            f"{method} {path}": caller.send(
                method,
                re.sub(r"\{(\w+)\}", lambda part: str(known.get(part[1], 1)), path),
                BODIES.get(f"{method} {path}") or BODIES.get(path, {}),
            )
            for path in paths.keys() - {*CHANGE_NOTHING, *TESTED_APART, *skipped}
            for method in map(str.upper, paths[path].keys() - {"get"})
        }
        return {call: reply.text for call, reply in replies.items() if reply.status_code != 403}

    return not_refused


def test_a_viewer_changes_nothing(api_as, not_refused):
    assert not_refused(api_as("viewer"), *OWN_TOKENS) == {}


def test_an_admins_token_for_reading_changes_nothing(api, not_refused):
    assert not_refused(Api(api.post("/tokens", {"scopes": ["read"]}).json()["token"])) == {}
