"""A workspace with a real row of every kind, for the walk of every route."""

import asyncio
import json

from django.core.files.uploadedfile import SimpleUploadedFile

from editor.connections.models import ENTRY_ROWS
from editor.connections.services import apply_config
from editor.inbox import rows
from editor.inbox.models import Request, Webhook
from editor.runs.models import Run
from editor.runs.storage.commits import append_events
from providers.config.entries import Config
from tests.support.documents import create, document, edit, publish
from tests.support.engine import played
from tests.support.playbooks import playbook, text

NAMES = ("refunds", "leftover", "handbook", "kiosk", "finance", "warehouse", "modelhost", "shopkey")
"""What `furnish` calls things, in every workspace alike."""
WAIT = {"id": "wait", "type": "await-signal", "signal": "go"}


def furnish(workspace, api, mark, closed_url):
    """Gives the ids of the rows. `mark` is in whatever they hold."""

    def made(response):
        assert response.status_code < 300, response.text
        return response.json()

    _connect(workspace, mark, closed_url)
    flow = document("refunds", {"id": "note", "type": "set"}, WAIT, title=mark, description=mark)
    publish(api, flow | {"outputSchema": {}})
    made(api.put("/deployments/kiosk", {"workflow": "refunds"}))
    edit(api, "refunds", {"op": "remove", "path": "/outputSchema"})
    made(api.post("/workflows/refunds/versions"))
    made(api.put("/deployments/kiosk", {"workflow": "refunds"}))
    create(api, document("leftover", title=mark))
    publish(api, playbook(text("read", content=mark), name="handbook"))
    start = {"input": {"word": mark}, "callbackUrl": closed_url}
    run, ended = (made(api.post("/deployments/kiosk/runs", start))["id"] for _ in range(2))
    events = asyncio.run(
        played(json.dumps(flow), input=start["input"], signals=[{"name": "go"}], context={"user": mark})
    ).events
    for each in (run, ended):
        append_events(each.replace("-", ""), events)
    Run.objects.filter(id=ended).update(status="completed", ended_at=events[-1]["at"])
    made(api.post("/groups", {"name": "finance", "grants": [f"tool:{mark}/*"]}))
    upload = api.client.post("/api/v1/files", {"file": SimpleUploadedFile(f"{mark}.txt", mark.encode())})
    kinds = ("webhook", "form", "chat")
    triggers = {kind: made(api.put(f"/deployments/kiosk/triggers/{kind}", {"type": kind})) for kind in kinds}
    return {
        "run": run,
        "ended": ended,
        "finished": next(event["seq"] for event in events if event["type"] == "step.finished"),
        "request": _ask(workspace, run, mark, events),
        "draft": made(api.get("/workflows/refunds/draft"))["id"],
        "case": made(api.post("/workflows/leftover/tests", {"source": f"name: {mark}"}))["items"][0]["id"],
        "walk": made(api.post("/playbooks/handbook/walks"))["id"],
        "file": made(upload)["fileId"],
        "token": made(api.post("/tokens", {"label": mark}))["id"],
        "invitation": (
            invitation := made(api.post("/invitations", {"role": "viewer", "email": f"{mark}@example.com"}))
        )["id"],
        "invitation_secret": invitation["url"].split("/")[-2],
        "hook": Webhook.objects.create(workspace=workspace, name=mark, url=closed_url).pk,
        **{f"{kind}_key": trigger["address"].rpartition("/")[2] for kind, trigger in triggers.items()},
        **{kind._meta.model_name: kind.objects.get(workspace=workspace).pk for kind in ENTRY_ROWS},
    }


def _connect(workspace, mark, closed_url):
    toolset = {"type": "mcp-streamable-http", "endpointUrl": closed_url}
    config = {
        "providers": {"modelhost": {"type": "openai-compatible", "config": {"baseUrl": f"{closed_url}/{mark}"}}},
        "models": {"spare": {"provider": "modelhost", "config": {"model": mark}}},
        "toolsets": {"warehouse": {"label": mark, "enabled": False, "provider": toolset}},
        "credentials": {"shopkey": {"type": "bearer", "token": "a stored secret", "hosts": [f"{mark}.example.com"]}},
    }
    apply_config(workspace.pk, Config.model_validate(config))


def _ask(workspace, run, mark, events):
    asked = {"kind": "approval", "title": mark, "assignees": []}
    step = next(event["seq"] for event in events if event["type"] == "step.started")
    opened = {"type": "request.opened", "seq": step + 1, "step": step, "node": "note", "request": asked}
    rows.follow_events(workspace.pk, run.replace("-", ""), [opened])
    return str(Request.objects.get(run=run).id)
