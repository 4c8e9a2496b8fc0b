from itertools import count

import pytest

from editor.accounts.models import Group, Membership, User
from editor.inbox import rows
from editor.inbox.models import Request
from editor.runs.models import Run
from tests.support.api import Api
from tests.support.documents import document, publish


@pytest.fixture(autouse=True)
def committed(transactional_db):
    """The API answers on other threads, which must see what a test has stored."""


@pytest.fixture
def run(api):
    """The operator's. No worker drives it."""
    publish(api, document("refunds") | {"title": "Refunds"})
    api.put("/deployments/live", {"workflow": "refunds"})
    return Run.objects.get(id=api.post("/deployments/live/runs", {}).json()["id"])


@pytest.fixture
def ask(run):
    """Opens requests as a commit does, and gives the address of the last."""
    seqs = count(1)

    def ask(title="Go?", *, times=1, of=run, **fields):
        asked = {"kind": "approval", "title": title, "assignees": [], **fields}
        events = [
            {"type": "request.opened", "seq": next(seqs), "step": 1, "node": "review", "request": asked}
            for _ in range(times)
        ]
        rows.follow_events(of.workspace_id, of.id.hex, events)
        return f"/inbox/{Request.objects.get(seq=events[-1]['seq']).id}"

    return ask


@pytest.fixture
def person(workspace):
    def person(name, role="approver", *groups):
        api = Api.for_new_user(workspace, name, role)
        User.objects.filter(username=name).update(email=f"{name}@example.com")
        for group in groups:
            members = Group.objects.get_or_create(workspace=workspace, name=group)[0].members
            members.add(Membership.objects.get(user__username=name))
        return api

    return person
