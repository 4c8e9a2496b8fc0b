"""Which call logs what is in tests/editor/accounts/table.py."""

import asyncio
import csv
import io
from datetime import timedelta

import pytest

from editor.audit import log
from editor.audit.models import AuditEntry
from editor.workflows.models import Workflow
from tests.support.documents import create, document, edit, publish, put


def found(api, query=""):
    return [(each["action"], each["target"]) for each in api.get(f"/audit?{query}").json()["items"]]


def test_autosaves_make_one_entry_for_each_person_and_sitting(api, api_as, monkeypatch):
    create(api, document("one"))
    for author in (api, api_as("editor")):
        for number in range(3):
            edit(author, "one", put("/title", f"Title {number}"))
    assert len(found(api, "action=workflow.edited")) == 2

    monkeypatch.setattr(log, "SITTING", timedelta(0))
    edit(api, "one", put("/title", "Later"))

    assert len(found(api, "action=workflow.edited")) == 3


def test_a_change_and_its_entry_stand_or_fall_together(api, monkeypatch):
    create(api, document("one"))
    monkeypatch.setattr(AuditEntry, "save", lambda *_, **__: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        api.delete("/workflows/one")

    assert Workflow.objects.get().deleted_at is None


def test_entries_can_be_neither_changed_nor_deleted(api):
    entries = AuditEntry.objects.all()
    for attempt in (entries.delete, lambda: entries.update(by=""), entries[0].save, entries[0].delete):
        with pytest.raises(TypeError, match="append-only"):
            attempt()


def test_no_secret_gets_in(api, operator):
    publish(api, document("one"))
    api.put("/deployments/one", {"workflow": "one"})
    hook = {"type": "webhook", "signature": "github", "signingSecret": "signing-value"}
    secrets = [
        "signing-value",
        "bearer-value",
        api.put("/deployments/one/triggers/in", hook).json()["address"].rpartition("/")[2],
        api.post("/tokens", {}).json()["token"],
        api.post("/deployments/one/callback-secret").json()["secret"],
    ]
    form = {"name": "shop", "type": "bearer", "token": "bearer-value", "hosts": "example.com"}
    operator.post("/admin/connections/credential/add/", form)

    assert ("credential.created", "shop") in found(api)
    assert [secret for secret in secrets if secret in str(list(AuditEntry.objects.values()))] == []


def test_entries_say_who_and_how_and_are_filtered(api, api_as):
    create(api_as("editor", is_agent=True), document("first"))
    publish(api, document("second"))

    (entry,) = api.get("/audit?by=editor-agent").json()["items"]
    assert (entry["via"], entry["target"], bool(entry["token"])) == ("agent", "first", True)
    assert found(api, "action=workflow&target=SEC") == [
        ("workflow.published", "second"),
        ("workflow.created", "second"),
    ]
    assert found(api, f"action=workflow&until={entry['at']}") == found(api, "action=work") == []


def test_an_export_holds_every_page_and_no_formula(transactional_db, api):
    for number in range(51):
        api.post("/tokens", {"label": f"=SUM({number})"})

    async def read(chunks):
        return b"".join([chunk async for chunk in chunks]).decode("utf-8-sig")

    text = asyncio.run(read(api.get("/audit/export?by=operator").streaming_content))

    assert [row["target"] for row in csv.DictReader(io.StringIO(text))] == [f"'=SUM({n})" for n in range(50, -1, -1)]
