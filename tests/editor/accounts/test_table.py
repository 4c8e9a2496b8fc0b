"""Knocks on every door in `table.py` as everyone, each time on the same rows."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from channels.routing import URLRouter
from django.apps import apps
from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from editor.accounts.models import User, Workspace
from editor.accounts.roles import RANKS
from editor.accounts.scoping import WorkspaceRow
from editor.accounts.tokens import create_token
from editor.api import api as rest_api
from editor.asgi import application
from editor.audit.models import AuditEntry
from editor.mcp.registry import built_in
from tests.editor.accounts.doors import ADMIN, ANY, ANYONE, OPERATOR, SIGNED_IN, VIEWER, Caller, Mcp, Page, Rest, Socket
from tests.editor.accounts.furnishing import NAMES, furnish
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


class Rows:
    """Tells what a call changed, and puts it back."""

    def __init__(self, workspace_id):
        tables = [model._meta.db_table for model in apps.get_models() if issubclass(model, WorkspaceRow)]
        self._queries = [f"SELECT * FROM {table} WHERE workspace_id = {workspace_id}" for table in tables]
        self._queries += ["SELECT * FROM accounts_user", f"SELECT * FROM accounts_workspace WHERE id = {workspace_id}"]
        self._live, self._saved = sqlite3.connect(connection.settings_dict["NAME"]), sqlite3.connect(":memory:")
        self._live.execute("PRAGMA synchronous = OFF")
        self._live.backup(self._saved)
        self._before, self._version = self._read(), self._read_version()
        self._last_entry = AuditEntry.objects.latest("id").pk

    def take_changes(self):
        if self._read_version() == self._version:
            return False, []
        entries = AuditEntry.objects.filter(id__gt=self._last_entry).order_by("id")
        changes = self._read() != self._before, list(entries.values_list("by", "action"))
        self._saved.backup(self._live)
        self._version = self._read_version()
        return changes

    def close(self):
        self._live.close()
        self._saved.close()

    def _read(self):
        return [self._live.execute(query).fetchall() for query in self._queries]

    def _read_version(self):
        return self._live.execute("PRAGMA data_version").fetchone()


def every_door():
    paths = rest_api.get_openapi_schema()["paths"]
    calls = {f"{method.upper()} {shape_of(path[1:])}" for path, methods in paths.items() for method in methods}
    tools = {f"MCP {name} {action or ''}".strip() for name, tool in built_in().items() for action in tool.actions}
    return {*calls, *tools, *map(shape_of, routes(get_resolver().url_patterns + socket_routes()))}


def doors_in_table(ids):
    known = set()
    for door in DOORS:
        method, _, path = door.filled(ids)[0].partition("?")[0].rpartition(" ")
        match door:
            case Mcp():
                known.add(f"MCP {door.call}")
            case Socket():
                known.add(shape_of(next(str(each.pattern) for each in socket_routes() if each.pattern.match(path[1:]))))
            case _:
                route = shape_of(resolve(f"/api/v1{path}" if isinstance(door, Rest) else path).route)
                known |= {route, f"{method} {route}"}
    return known


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def socket_routes():
    router = application.application_mapping["websocket"]
    while not isinstance(router, URLRouter):
        router = router.inner
    return router.routes


def shape_of(route):
    return re.sub(r"<[^>]+>|\{\w+\}", "*", route).replace("^", "")
