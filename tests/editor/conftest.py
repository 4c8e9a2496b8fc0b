from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.test import Client

from editor.accounts.models import User, Workspace
from editor.accounts.services import create_user, default_workspace
from tests.support.api import PASSWORD, Api
from tests.support.services import free_port


@pytest.fixture
def workspace(db):
    return default_workspace()


@pytest.fixture
def api(workspace):
    """The default workspace's admin, who is the operator."""
    return Api.for_new_user(workspace, "operator", "admin")


@pytest.fixture
def api_as(workspace):
    def make(role, *, is_agent=False):
        return Api.for_new_user(workspace, f"{role}-{'agent' if is_agent else 'user'}", role, is_agent=is_agent)

    return make


@pytest.fixture
def outsider(db):
    """An admin of some other workspace."""
    return Api.for_new_user(Workspace.objects.create(name="other"), "outsider", "admin")


@pytest.fixture
def browser_of(workspace):
    """A client signed in as a user, who is made with the given role if they do not exist."""

    def sign_in(username, role="admin", **options):
        user = User.objects.filter(username=username).first() or create_user(workspace, username, PASSWORD, role)
        client = Client(**options)
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def operator(api, browser_of):
    return browser_of("operator")


@pytest.fixture
def plain_admin(api, browser_of):
    """An admin who is not the operator."""
    return browser_of("plain-admin")


@pytest.fixture
def mails(monkeypatch):
    received = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            received.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    server = Controller(Handler(), hostname="127.0.0.1", port=free_port())
    server.start()
    monkeypatch.setenv("FLOWYARD_SMTP_URL", f"smtp://127.0.0.1:{server.port}")
    monkeypatch.setenv("FLOWYARD_MAIL_FROM", "flowyard@example.com")
    yield received
    server.stop()
