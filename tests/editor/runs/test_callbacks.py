from ipaddress import ip_network

import pytest
from django.utils import timezone

from editor.runs import callbacks
from editor.runs.models import Run
from tests.support.documents import document, publish, refusal
from tests.support.web_server import Page, WebServer

pytestmark = pytest.mark.django_db(transaction=True)


def end_a_run(api, name, url):
    api.put(f"/deployments/{name}", {"workflow": "one"})
    run = api.post(f"/deployments/{name}/runs", {"callbackUrl": url}).json()["id"]
    Run.objects.filter(id=run).update(status="completed", ended_at=timezone.now())
    callbacks.make_due(run)
    return f"/runs/{run}"


def test_a_secret_under_a_lost_key_holds_up_no_other_callback_and_can_be_renewed(api, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.0/8")]
    publish(api, document("one"))
    with WebServer(lambda _: Page()) as caller:
        old = end_a_run(api, "old", caller.url)
        settings.SECRET_KEY = "another"
        new = end_a_run(api, "new", caller.url)

        callbacks.send_due()

    assert api.get(f"{new}/callback").json()["deliveredAt"]
    held = api.get(f"{old}/callback").json()
    assert ("FLOWYARD_SECRET_KEY" in held["error"], bool(held["dueAt"])) == (True, True)
    assert refusal(api.get("/deployments/old/callback-secret")) == (409, "unreadable-secret")
    assert api.delete(old).status_code == 204
    assert api.post("/deployments/old/callback-secret").json() == api.get("/deployments/old/callback-secret").json()
