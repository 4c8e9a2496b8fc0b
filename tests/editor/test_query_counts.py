"""A read takes a few queries, and no more with more rows. The reads are those of the table of who may do what."""

import pytest
from django.db.backends.utils import CursorWrapper

from editor.inbox import rows
from tests.editor.accounts.furnishing import furnish
from tests.editor.accounts.table import REST
from tests.support.api import Api
from tests.support.documents import document, edit, publish
from tests.support.services import free_port

MOST_QUERIES = 13
MAY_TAKE_MORE = {"/operations": 21}


@pytest.fixture
def queries(monkeypatch):
    """Those of every thread, since the API answers on several."""
    made, execute = [], CursorWrapper._execute
    monkeypatch.setattr(
        CursorWrapper, "_execute", lambda self, sql, *rest: made.append(sql) or execute(self, sql, *rest)
    )
    return made


def add_one_of_everything(workspace, api, name):
    publish(api, document(name, categories=[name]))
    edit(api, "refunds", {"op": "add", "path": "/description", "value": name})
    member = Api.for_new_user(workspace, name, "admin")
    added = [
        member.post("/workflows/refunds/versions"),
        member.put("/deployments/kiosk", {"workflow": "refunds"}),
        member.put(f"/deployments/{name}", {"workflow": name}),
        api.put(f"/deployments/{name}/triggers/hook", {"type": "webhook"}),
        api.put(f"/deployments/kiosk/triggers/{name}", {"type": "webhook"}),
        member.post("/deployments/kiosk/triggers/webhook/test", {"sample": {}}),
        member.post("/workflows/leftover/tests", {"source": f"name: {name}"}),
        member.post("/groups", {"name": f"{name}-group", "members": [name]}),
        member.post("/invitations", {"role": "viewer"}),
        api.post("/tokens", {"label": name}),
        api.post("/workspaces", {"title": name}),
        run := member.post(f"/deployments/{name}/runs", {}),
    ]
    assert [response.text for response in added if response.status_code >= 300] == []
    asked = {"kind": "approval", "title": name, "assignees": []}
    opened = [{"type": "request.opened", "seq": seq, "step": 1, "node": "review", "request": asked} for seq in (1, 2)]
    rows.follow_events(workspace.pk, run.json()["id"].replace("-", ""), opened)
    request = api.get(f"/inbox?run={run.json()['id']}").json()["items"][0]
    assert member.post(f"/inbox/{request['id']}/answer", {"decision": "approve"}).status_code < 300


def test_no_read_takes_more_queries_as_rows_are_added(transactional_db, workspace, api, queries):
    ids = furnish(workspace, api, "mark", f"http://127.0.0.1:{free_port()}")
    reads = [door.call.removeprefix("GET ") for door in REST if door.call.startswith("GET ")]

    def count(path):
        api.get(path.format(**ids))  # A process fills its caches once.
        queries.clear()
        assert api.get(path.format(**ids)).status_code < 500
        return len(queries)

    add_one_of_everything(workspace, api, "first")
    few = {path: count(path) for path in reads}
    for number in range(4):
        add_one_of_everything(workspace, api, f"more-{number}")

    assert {path: count(path) for path in reads} == few
    assert {path: made for path, made in few.items() if not 0 < made <= MAY_TAKE_MORE.get(path, MOST_QUERIES)} == {}
