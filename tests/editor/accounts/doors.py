"""A way into Flowyard, who may use it, and how to knock on it."""

import asyncio
import json
import re
from dataclasses import dataclass
from http.cookies import SimpleCookie

import httpx2
from asgiref.testing import ApplicationCommunicator
from django.core.files.uploadedfile import SimpleUploadedFile

from editor.accounts.choosing import COOKIE, HEADER
from editor.admin.site import FIELD
from editor.asgi import application

ANYONE, SIGNED_IN, VIEWER, APPROVER, EDITOR, DEPLOYER, ADMIN, OPERATOR, NOBODY = range(9)
ANY = -1
"""For `gives`: anything but a refusal or a failure."""


@dataclass(frozen=True)
class Caller:
    name: str
    rank: int
    username: str = ""
    token: str | None = None
    session: str | None = None
    claims: str | None = None
    """A workspace that it names in every way that a browser can."""

    def headers(self):
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return sent | ({HEADER: self.claims} if self.claims else {})

    def cookies(self):
        return {name: value for name, value in (("sessionid", self.session), (COOKIE, self.claims)) if value}


@dataclass(frozen=True)
class Reply:
    status: int
    text: str = ""


@dataclass(frozen=True)
class Door:
    call: str
    least: int
    """The lowest on the ladder who gets in."""
    body: object = None
    logs: str = ""
    """What the audit log must then gain."""
    gives: int | None = None
    """The status for those who get in, if it is no success."""
    person: bool = False
    """Closed to an agent's token."""
    writes: bool = False
    """Closed to a token with the scope `read`, although viewers get in."""
    runner: bool = False
    """Open to a token with the scope `run`."""
    shared: bool = False
    """Outsiders get an answer too, about their own workspace."""
    owned: bool = False
    """The row is the operator's own, and nobody else gets it."""

    def filled(self, ids):
        """The call and its body, with the rows' ids."""
        return json.loads(re.sub(r"\{(\w+)\}", lambda name: str(ids[name[1]]), json.dumps([self.call, self.body])))


class Rest(Door):
    def knock(self, client, caller, ids):
        call, body = self.filled(ids)
        method, path = call.split()
        client.cookies = SimpleCookie(caller.cookies())
        if body == "a file":
            upload = {"file": SimpleUploadedFile("a.txt", b"text")}
            return _reply(client.post(f"/api/v1{path}", upload, headers=caller.headers()))
        data = "" if body is None else json.dumps(body)
        return _reply(client.generic(method, f"/api/v1{path}", data, "application/json", headers=caller.headers()))


class Page(Door):
    def knock(self, client, caller, ids):
        call, body = self.filled(ids)
        method, path = call.split()
        client.cookies = SimpleCookie(caller.cookies())
        if method == "GET":
            return _reply(client.get(path, headers=caller.headers()))
        form = (body or {}) | ({FIELD: caller.claims} if caller.claims else {})
        return _reply(client.post(path, form, headers=caller.headers()))


class Socket(Door):
    def knock(self, client, caller, ids):
        return asyncio.run(self._first_frame(caller, self.filled(ids)[0]))

    async def _first_frame(self, caller, path):
        socket = await connect(caller, path)
        try:
            if (await socket.receive_output(30))["type"] != "websocket.accept":
                return Reply(403)
            return Reply(200, (await socket.receive_output(30))["text"])
        finally:
            await socket.send_input({"type": "websocket.disconnect", "code": 1000})
            await socket.wait(30)


async def connect(caller, path, **headers):
    headers |= caller.headers() | {"cookie": "; ".join(map("=".join, caller.cookies().items())), "host": "localhost"}
    scope = {
        "type": "websocket",
        "path": path,
        "query_string": f"workspace={caller.claims or ''}".encode(),
        "headers": [(name.lower().encode(), value.encode()) for name, value in headers.items()],
    }
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    return socket


class Mcp(Door):
    """The call is a tool's name, and its action if it has any."""

    def knock(self, client, caller, ids):
        call, arguments = self.filled(ids)
        tool, *action = call.split()
        params = {"name": tool, "arguments": (arguments or {}) | dict(zip(["action"], action, strict=False))}
        response = asyncio.run(
            self._post(caller, {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        )
        if not response.is_success:
            return Reply(response.status_code, response.text)
        answer = json.loads(response.text.rpartition("data: ")[2])
        is_refused = "error" in answer or answer["result"].get("isError")
        return Reply(403 if is_refused else 200, response.text)

    async def _post(self, caller, message):
        headers = caller.headers() | {"Accept": "application/json, text/event-stream"}
        transport = httpx2.ASGITransport(application)
        async with httpx2.AsyncClient(transport=transport, cookies=caller.cookies(), trust_env=False) as http:
            return await http.post("http://localhost/mcp", json=message, headers=headers)


def _reply(response):
    """The admin site refuses by sending the browser to sign in, or for a missing row to its first page."""
    if re.match(r"/(accounts|admin)/login/\?next|/admin/$", response.get("Location", "")):
        return Reply(403)
    content = asyncio.run(_read(response.streaming_content)) if response.streaming else response.content
    return Reply(response.status_code, content.decode(errors="replace"))


async def _read(chunks):
    return b"".join([chunk async for chunk in chunks])
