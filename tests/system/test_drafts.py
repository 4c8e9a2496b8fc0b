"""What depends on the database or on the channel layer, in both modes."""

import json
from uuid import uuid4

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.documents import child, document, put
from tests.support.driving import ok


def create(server, data):
    return ok(server.api.post("/workflows", json={"source": json.dumps(data)}))


def test_a_drafts_socket_tells_of_each_change(server):
    draft = create(server, document("watched"))
    standing = {"name": "watched", "revision": 1, "archived": False, "deleted": False}
    changes = [
        ("PATCH", "/workflows/watched/draft", {"revision": 1, "patch": [put("/title", "New")]}, {"revision": 2}),
        ("PATCH", "/workflows/watched", {"name": "renamed"}, {"name": "renamed", "revision": 3}),
        ("PATCH", "/workflows/renamed", {"archived": True}, {"archived": True}),
        ("DELETE", "/workflows/renamed", None, {"deleted": True}),
    ]
    with server.socket(f"/ws/drafts/{draft['id']}") as socket:
        assert json.loads(socket.recv(30)) == standing
        for method, path, body, news in changes:
            server.api.request(method, path, json=body).raise_for_status()
            standing |= news
            assert json.loads(socket.recv(30)) == standing
    with pytest.raises(InvalidStatus):
        server.socket(f"/ws/drafts/{uuid4()}")


def test_searching_and_finding_callers_are_the_same_on_each_database(server):
    create(server, document("found", title="Ünï\0code", categories=["Émail"]))
    create(server, document("caller", child("found")))

    found = ok(server.api.get("/workflows", params={"q": "UNI\0", "category": "email", "sort": "updated"}))

    assert [item["name"] for item in found["items"]] == ["found"]
    assert {"name": "Émail", "count": 1} in ok(server.api.get("/categories"))["items"]
    assert server.api.patch("/workflows/found", json={"name": "lost"}).json()["callers"] == ["caller"]
