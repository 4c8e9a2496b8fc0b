import asyncio

import pytest

from editor.accounts import standing
from editor.accounts.models import Token, User
from tests.editor.accounts.doors import VIEWER, Caller, connect
from tests.support.documents import document, publish

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(standing, "RECHECK_SECONDS", 0.02)


def change_password(api, browser):
    user = User.objects.get(username="editor-user")
    user.set_password("another long password")
    user.save()


ENDINGS = {
    "removed": lambda api, browser: api.delete("/members/editor-user"),
    "lowered": lambda api, browser: api.patch("/members/editor-user", {"role": "viewer"}),
    "deactivated": lambda api, browser: api.patch("/users/editor-user", {"active": False}),
    "revoked": lambda api, browser: api.delete(f"/workspace/tokens/{Token.objects.latest('id').pk}"),
    "signed out": lambda api, browser: browser.post("/accounts/logout/"),
    "new password": change_password,
}


@pytest.mark.parametrize(
    ("key", "ending"),
    [
        *(("token", each) for each in ("removed", "lowered", "deactivated", "revoked")),
        *(("session", each) for each in ENDINGS if each != "revoked"),
    ],
)
def test_a_socket_closes_when_its_access_ends_and_others_stay(api, api_as, browser_of, key, ending):
    keys = {"token": api_as("editor").token, "session": (browser := browser_of("editor-user")).session.session_key}

    async def watch():
        sockets = [
            await connect(Caller("", VIEWER, **given), "/ws/inbox")
            for given in ({key: keys[key]}, {"token": api.token})
        ]
        for socket in sockets:
            assert [(await socket.receive_output(30))["type"] for _ in range(2)] == [
                "websocket.accept",
                "websocket.send",
            ]
        await asyncio.to_thread(ENDINGS[ending], api, browser)
        outcome = (await sockets[0].receive_output(30)).get("code"), await sockets[1].receive_nothing(0.05)
        for socket in sockets:
            await socket.send_input({"type": "websocket.disconnect", "code": 1000})
            await socket.wait(30)
        return outcome

    assert asyncio.run(watch()) == (4403, True)


def test_a_long_wait_gives_nothing_once_its_token_is_revoked(api, monkeypatch):
    publish(api, document("one"))
    run = api.post("/workflows/one/runs", {}).json()

    async def revoked_meanwhile(*_):
        await asyncio.to_thread(Token.objects.all().delete)
        await asyncio.sleep(2 * standing.RECHECK_SECONDS)
        return run

    monkeypatch.setattr("editor.runs.api.at_rest", revoked_meanwhile)

    assert api.get(f"/runs/{run['id']}?wait=1").json()["code"] == "access-ended"
