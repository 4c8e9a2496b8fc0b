"""What a person does on the sign-in pages, through Django's test client."""

import time
from base64 import b32decode

import httpx2
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client

from editor.audit.models import AuditEntry
from tests.support.api import PASSWORD

NEW_PASSWORD = "another long password"
TWICE = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


def sign_in(client, username="ada", password=PASSWORD, **options):
    return client.post("/accounts/login/", {"username": username, "password": password}, **options)


def signed_in(username="ada", password=PASSWORD):
    sign_in(client := Client(), username, password)
    return client


def who(client):
    return client.get("/api/v1/me").json().get("username")


def confirm(client):
    return client.post("/accounts/reauthenticate/", {"password": PASSWORD}, follow=True)


def code_for(secret, at=None):
    return TOTP(b32decode(secret), 6, SHA1(), 30).generate(int(at or time.time())).decode()


def turn_on_totp(client):
    """The secret and the recovery codes."""
    confirm(client)
    secret = client.get("/accounts/2fa/activate/").context["form"].secret
    done = client.post("/accounts/2fa/activate/", {"code": code_for(secret)}, follow=True)
    return secret, done.context["unused_codes"]


def audited():
    entries = AuditEntry.objects.filter(action__startswith="account.").order_by("id")
    return [action.removeprefix("account.") for action in entries.values_list("action", flat=True)]


def callback_for(client, **form):
    address = client.post("/accounts/oidc/login/", form)["Refresh"].partition("url=")[2]
    return httpx2.get(address, trust_env=False).headers["Location"]


def through_provider(client, **form):
    return client.get(callback_for(client, **form), follow=True)
