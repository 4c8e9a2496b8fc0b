import json
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from editor.accounts.authentication import actor_for_token
from editor.accounts.services import default_workspace
from editor.authoring import trials
from editor.files import tidying
from editor.files.models import StoredFile
from editor.runs.models import Blob, Commit, MemoryEntry
from editor.runs.shapes import StartIn
from editor.runs.storage.codec import encode_events, pack
from editor.triggers import throttle
from editor.triggers.hosted import visitors
from tests.support.documents import create, document, publish

FORM = {"properties": {"scan": {"type": "object", "format": "file"}, "age": {"type": "integer"}}}


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


@pytest.fixture
def tidy_after(monkeypatch):
    def tidy(days):
        later = timezone.now() + timedelta(days)
        with monkeypatch.context() as patch:
            patch.setattr(timezone, "now", lambda: later)
            tidying.delete_unused_files()
        return set(StoredFile.objects.values_list("name", flat=True))

    return tidy


@pytest.fixture
def form(transactional_db, api):
    publish(api, document("one", inputSchema=FORM))
    api.put("/deployments/live", {"workflow": "one"})
    return api.put("/deployments/live/triggers/it", {"type": "form", "public": True, "hourlyLimit": 8}).json()[
        "address"
    ]


def upload(client, name, address="/api/v1", content=None, **request):
    return client.post(f"{address}/files", {"file": SimpleUploadedFile(name, content or name.encode())}, **request)


def test_an_upload_goes_after_a_week_unless_its_workspace_mentions_it(api, outsider, folder, tidy_after):
    used = {"draft", "input", "event", "blob", "memory"}
    files = {name: upload(api.client, name).json() for name in (*used, "unused")}
    create(api, document("one", {"id": "a", "type": "set", "input": files["draft"]}))
    create(outsider, document("one", {"id": "a", "type": "set", "input": files["unused"]}))
    run = trials.start_test(actor_for_token(api.token), "one", uuid4(), StartIn(input=files["input"]))
    events, _ = encode_events([{"seq": 1, "output": files["event"]["fileId"]}])
    Commit.objects.create(run_id=run.id, seq=1, events=events)
    Blob.objects.create(run_id=run.id, sha256="a", value=pack(json.dumps(files["blob"])))
    MemoryEntry.objects.create(workspace=default_workspace(), address="a", value=files["memory"]["fileId"])

    assert tidy_after(6.9) == {*used, "unused"}
    assert tidy_after(8) == used
    assert {path.read_text() for path in folder.glob("*/*")} == used
    assert not StoredFile.objects.exclude(review_at=None)


def test_content_that_comes_again_during_a_review_is_kept(api, monkeypatch):
    file = upload(api.client, "again").json()
    StoredFile.objects.update(review_at=timezone.now())
    monkeypatch.setattr(tidying, "journal_texts", lambda *_: [upload(api.client, "again").reason_phrase])

    tidying.delete_unused_files()

    assert api.get(f"/files/{file['fileId']}").content == b"again"


def test_a_file_that_a_draft_takes_up_during_a_review_is_kept(api, monkeypatch):
    file = upload(api.client, "pinned").json()
    StoredFile.objects.update(review_at=timezone.now())

    def pin_meanwhile(_):
        create(api, document("one", {"id": "a", "type": "set", "input": file}))
        yield ""

    monkeypatch.setattr(tidying, "journal_texts", pin_meanwhile)
    tidying.delete_unused_files()

    assert api.get(f"/files/{file['fileId']}").content == b"pinned"


def test_a_file_in_use_that_is_uploaded_again_has_its_week_again(api):
    upload(api.client, "again")
    StoredFile.objects.update(review_at=None)

    upload(api.client, "again")

    assert StoredFile.objects.get().review_at > timezone.now() + timedelta(7)


def test_a_visitors_upload_goes_after_a_day_unless_the_form_was_taken(form, tidy_after):
    visitor = Client()
    visitor.get(form)
    sent, refused = (upload(visitor, name, form).json() for name in ("sent", "refused"))

    def send(**values):
        return visitor.post(f"{form}/turns", {"key": str(uuid4()), "values": values}, content_type="application/json")

    assert [send(scan=sent).status_code, send(scan=refused, age="old").status_code] == [200, 422]
    assert tidy_after(0.9) == {"sent", "refused"}
    assert tidy_after(2) == {"sent"}
    assert "Choose it again" in send(scan=refused).json()["detail"]


def test_visitors_uploads_are_limited_in_bytes_by_address_and_together(form, monkeypatch):
    monkeypatch.setattr(visitors, "MOST_MIB_AN_HOUR", 5)
    monkeypatch.setattr(throttle, "time", type("Stopped", (), {"time": lambda: 1e10}))

    def status(address, mib):
        return upload(Client(), "scan", form, bytes(mib * 2**20), REMOTE_ADDR=address).status_code

    assert [status("198.51.100.1", mib) for mib in (3, 3, 2)] == [201, 429, 201]
    assert [status("198.51.100.2", mib) for mib in (4, 1)] == [429, 201]
    assert sorted(StoredFile.objects.values_list("size", flat=True)) == [2**20, 2 * 2**20, 3 * 2**20]
