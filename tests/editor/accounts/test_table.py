"""Knocks on every door in `table.py` as everyone, each time on the same rows."""

import re
from contextlib import closing
from dataclasses import replace

import pytest
from django.test import Client

from editor.accounts.models import User, Workspace
from editor.accounts.roles import RANKS
from editor.accounts.tokens import create_token
from editor.api import api as rest_api
from editor.audit.models import AuditEntry
from tests.editor.accounts.doors import ADMIN, ANY, ANYONE, OPERATOR, SIGNED_IN, VIEWER, Caller, Mcp, Page
from tests.editor.accounts.furnishing import NAMES, furnish
from tests.editor.accounts.routes import doors_in_table, every_door
from tests.editor.accounts.rows import Rows
from tests.editor.accounts.table import DOORS
from tests.support.api import Api
from tests.support.services import free_port

MARK = "sesame"
OUTSIDERS = ("stranger", "twin", "forger")
"""Admins elsewhere: of an empty workspace, of one with the same names, and a browser that names this workspace."""


@pytest.fixture
def scene(transactional_db, workspace):
    closed_url = f"http://127.0.0.1:{free_port()}"
    callers = {"anonymous": Caller("anonymous", ANYONE)}

    def add(name, within, role, rank, username=None):
        api, browser = Api.for_new_user(within, username or name, role), Client()
        browser.force_login(user := User.objects.get(username=username or name))
        callers[name] = Caller(name, rank, user.username, api.token, browser.session.session_key)
        return api

    founder = Api.for_new_user(workspace, f"{MARK}-founder", "admin")
    ids = furnish(workspace, founder, MARK, closed_url) | {"closed_url": closed_url, "member": f"{MARK}-spare"}
    Api.for_new_user(workspace, ids["member"], "viewer")
    for role, rank in RANKS.items():
        add(role, workspace, role, VIEWER + rank, f"{MARK}-{role}")
    browser = Client()
    browser.force_login(user := User.objects.get(is_superuser=True))
    callers["operator"] = Caller("operator", OPERATOR, user.username, founder.token, browser.session.session_key)
    for name, options in {
        "agent": {"is_agent": True},
        "reader": {"scopes": ["read"]},
        "runner": {"scopes": ["run"]},
    }.items():
        callers[name] = Caller(name, OPERATOR, user.username, create_token(workspace.pk, user.username, **options)[1])
    add("stranger", Workspace.objects.create(name="empty"), "admin", ADMIN)
    other = Workspace.objects.create(name="other")
    furnish(other, add("twin", other, "admin", ADMIN), "barley", closed_url)
    callers["forger"] = replace(callers["twin"], name="forger", token=None, claims=workspace.name)
    # So that an edit by anyone begins a new sitting.
    AuditEntry._base_manager.filter(action="workflow.edited").delete()
    return ids, list(callers.values())


@pytest.mark.timeout(600)
def test_every_door_opens_to_those_in_the_table_and_to_nobody_else(scene, workspace, monkeypatch):
    ids, callers = scene
    schema = rest_api.get_openapi_schema()
    monkeypatch.setattr(rest_api, "get_openapi_schema", lambda **_: schema)  # It is slow to make.
    client, faults = (
        Client(raise_request_exception=False),
        [f"Not in table.py: {door}" for door in sorted(every_door() - doors_in_table(ids))],
    )
    with closing(Rows(workspace.pk)) as rows:
        for door in DOORS:
            for caller in filter(None, (as_it_knocks(each, door) for each in callers)):
                reply = door.knock(client, caller, ids)
                if fault := fault_in(door, caller, reply, *rows.take_changes()):
                    faults.append(f"{door.call}, as {caller.name}: {fault} ({reply.status} {reply.text[:200]!r})")
    assert not faults, "\n".join(faults)


def as_it_knocks(caller, door):
    """Pages take sessions, and the rest take tokens. Viewers use their browser wherever one can."""
    is_as_an_admin = caller.name == "operator" and door.least < OPERATOR and not door.owned
    if is_as_an_admin or (caller.name == "stranger" and "{" in door.call):  # For an id, the twin shows as much.
        return None
    if isinstance(door, Page):
        return replace(caller, token=None) if caller.session or caller.rank == ANYONE else None
    if caller.name == "viewer" and not isinstance(door, Mcp):
        return replace(caller, token=None)
    return replace(caller, session=None) if caller.token else caller


def gets_in(door, caller):
    if door.owned and not caller.username.endswith("founder"):
        return False
    narrowed = {"agent": not door.person, "reader": door.least <= VIEWER and not door.writes, "runner": door.runner}
    return caller.rank >= door.least and narrowed.get(caller.name, True)


def fault_in(door, caller, reply, is_changed, logged):
    status = inner_status(reply)
    is_in = {None: status < 300, ANY: status not in (401, 403, 500)}.get(door.gives, status == door.gives)
    if caller.name in OUTSIDERS and door.least > SIGNED_IN:
        return "changed this workspace" if is_changed else leak_in(door, caller, reply, is_in)
    if not gets_in(door, caller):
        is_refused = status in (401, 403) or (door.owned and status == 404)
        return "was not refused" if not is_refused else "changed something" if is_changed or logged else None
    if not is_in:
        return "did not get in"
    if door.logs and logged[-1:] != [(caller.username, door.logs)]:
        return f"logged {logged}"
    return f"logged {logged}" if logged and not door.logs else None


def inner_status(reply):
    """A batch of answers has a status for each."""
    found = re.match(r'\{"results": \[\{"id": "[^"]+", "status": (\d+)', reply.text)
    return int(found[1]) if found else reply.status


def leak_in(door, caller, reply, is_in):
    asked = f"{door.call} {door.body}".replace("{closed_url}", "")
    said = reply.text.replace(f"{MARK}-spare", "") if "{member}" in asked else reply.text
    unknown = [name for name in NAMES if name not in asked] if caller.name == "stranger" else []
    if found := [word for word in (MARK, *unknown) if re.search(rf"\b{word}\b", said)]:
        return f"read {found}"
    names_a_row = re.search(r"\{\w+\}", asked) or (caller.name == "stranger" and any(name in asked for name in NAMES))
    is_closed = (
        (names_a_row and not door.shared) or door.least > ADMIN or (caller.claims and not isinstance(door, Page))
    )
    if is_closed and is_in and door.gives not in (404, 422):
        return "got in"
    return "met a failure" if reply.status == 500 else None
