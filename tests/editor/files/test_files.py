import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from editor.files import services
from editor.files.storage import DurableStorage
from tests.support.api import Api
from tests.support.documents import document, publish, refusal


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


def upload(api, content=b"total,12\n", name="bill.csv", media_type="text/csv"):
    return api.client.post("/api/v1/files", {"file": SimpleUploadedFile(name, content, media_type)})


def test_the_same_content_is_stored_once_and_keeps_each_name(api, folder):
    first, second = upload(api).json(), upload(api, name="Kopie ü.csv").json()

    digest = hashlib.sha256(b"total,12\n").hexdigest()
    assert first == {"fileId": digest, "name": "bill.csv", "mediaType": "text/csv", "size": 9}
    assert second == first | {"name": "Kopie ü.csv"}
    assert [path.name for path in folder.rglob("*") if path.is_file()] == [digest]
    assert api.get(f"/files/{digest}").content == b"total,12\n"
    assert api.get(f"/files/{digest}?name=b.csv")["Content-Disposition"] == 'attachment; filename="b.csv"'


@pytest.mark.parametrize("media_type", ["text/html", "image/svg+xml", "text/javascript"])
def test_a_download_is_never_rendered(api, media_type):
    response = api.get(f"/files/{upload(api, b'<p>Hello', 'page', media_type).json()['fileId']}")

    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")
    assert response["Content-Disposition"].startswith("attachment")
    assert response["Content-Security-Policy"].startswith("sandbox")


def test_a_missing_media_type_comes_from_the_name(api):
    assert upload(api, name="scan.PDF", media_type="application/octet-stream").json()["mediaType"] == "application/pdf"


def test_a_file_stays_in_its_workspace(api, api_as, outsider):
    path = f"/files/{upload(api).json()['fileId']}"

    assert refusal(outsider.get(path)) == (404, "not-found")
    assert Client().get(f"/api/v1{path}").status_code == 401
    assert refusal(upload(api_as("viewer"))) == (403, "forbidden")
    assert refusal(upload(Api(api.post("/tokens", {"scopes": ["read"]}).json()["token"]))) == (403, "out-of-scope")


def test_an_oversized_or_missing_file_is_refused_and_nothing_is_kept(api, folder):
    assert refusal(upload(api, b" " * (services.MOST_FILE_BYTES + 1))) == (413, "too-large")
    assert refusal(api.client.post("/api/v1/files", {"other": "x"})) == (422, "invalid-request")
    broken = api.client.post("/api/v1/files", b"x", content_type="multipart/form-data")
    assert (broken.status_code, list(folder.iterdir())) == (400, [])


def test_racing_writers_leave_one_whole_file(folder):
    storage, content = DurableStorage(folder), b"x" * 2**20

    with ThreadPoolExecutor(8) as threads:
        names = set(threads.map(lambda _: storage.save("1/same", ContentFile(content)), range(8)))

    assert names == {"1/same"}
    assert [path.read_bytes() for path in (folder / "1").iterdir()] == [content]


@pytest.mark.parametrize("scope", ["run", "run:live", "edit", "answer", "deploy"])
def test_a_token_that_can_pass_a_file_on_can_upload_one(api, scope):
    assert upload(Api(api.post("/tokens", {"scopes": [scope]}).json()["token"])).status_code == 201


def test_a_viewer_who_may_start_a_deployment_can_upload_its_files(api, api_as):
    viewer = api_as("viewer")
    publish(api, document("one"))
    api.put("/deployments/live", {"workflow": "one"})
    api.patch("/deployments/live", {"callers": ["viewer-user"]})

    assert upload(viewer).status_code == 201
