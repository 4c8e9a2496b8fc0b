"""The Connect button."""

import httpx2
import pytest
from django.db import connection

from editor.connections.models import Toolset
from tests.support.oauth_server import OAuthServer

WHOAMI = {"tool": "vault/whoami", "confirm": True}


@pytest.fixture
def vault(transactional_db, configure, settings):
    settings.PUBLIC_URL = "http://localhost"
    with OAuthServer() as server:
        configure(toolsets={"vault": {"provider": server.provider}})
        yield server


def press(browser, action):
    return browser.post(f"/admin/connections/toolset/{Toolset.objects.get().pk}/do/{action}/")


def consent(browser):
    """The address that the authorization server sends the browser back to."""
    return httpx2.get(press(browser, "connect")["Refresh"].partition("url=")[2], trust_env=False).headers["Location"]


def test_tokens_are_encrypted_and_last_until_they_are_refused_or_deleted(vault, operator, api):
    assert "is connected" in operator.get(consent(operator), follow=True).text
    assert api.post("/tool-calls", WHOAMI).json()["output"] == "Bearer [redacted]"
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM connections_oauthvalue")
        assert {value[:5] for (value,) in cursor.fetchall()} == {"gAAAA"}

    vault.access_token = vault.refresh_token = "revoked"
    assert "press Connect" in api.post("/tool-calls", WHOAMI).json()["detail"]

    operator.get(consent(operator))
    assert api.post("/tool-calls", WHOAMI).status_code == 200
    press(operator, "disconnect")
    assert "press Connect" in api.post("/tool-calls", WHOAMI).json()["detail"]


def test_only_the_browser_that_started_can_finish_and_a_refusal_is_shown(vault, operator, plain_admin):
    callback = consent(operator)

    assert "not started in this browser" in plain_admin.get(callback, follow=True).text
    assert "could not sign in" in operator.get(callback.replace("code=a-code", "error=access_denied"), follow=True).text
    assert vault.issued == 0
