import io
import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.management import call_command
from django.db import connection

from editor.accounts.models import User
from editor.cli import backups
from editor.cli.output import CommandError
from editor.deployments.models import Deployment
from editor.files import services as files
from editor.operations.backup import restoring, tables, writing
from editor.rest.problems import Refusal
from editor.runs.models import Commit, Run
from editor.workflows.models import Workflow
from tests.support.documents import create, document


@pytest.fixture(autouse=True)
def folder(transactional_db, settings, tmp_path, monkeypatch):
    settings.DATA_DIR, settings.MEDIA_ROOT, settings.SECRET_KEY_FALLBACKS = tmp_path, tmp_path / "files", []
    monkeypatch.setattr(backups, "setup_django", lambda: None)
    return tmp_path


def back_up(with_key=True):
    writing.back_up(target := io.BytesIO(), with_key=with_key)
    return target.getvalue()


def restore(archive, needs_key=True):
    return restoring.restore(io.BytesIO(archive), needs_key=needs_key)


def refusal_of(archive):
    with pytest.raises(Refusal) as refused:
        restore(archive)
    return refused.value.code


def start_afresh(settings, folder):
    call_command("flush", interactive=False)
    settings.DATA_DIR, settings.MEDIA_ROOT, settings.SECRET_KEY = folder / "new", folder / "new/files", "another key"


def members_of(archive):
    with ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def packed(members, **changes):
    manifest = json.dumps(json.loads(members["manifest.json"]) | changes)
    with ZipFile(target := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in (members | {"manifest.json": manifest}).items():
            archive.writestr(name, content)
    return target.getvalue()


def test_rows_files_and_secrets_come_back_under_another_key(api, shop, settings, folder):
    file = files.store(shop.workspace_id, files.arrival("a.txt", None, b"content"))
    create(api, document("deleted"))
    last = Workflow.objects.get(name="deleted").pk
    Workflow.objects.filter(pk=last).delete()
    archive = back_up()
    assert shop.callback_secret.encode() not in b"".join(members_of(archive).values())
    start_afresh(settings, folder)

    restore(archive)

    settings.SECRET_KEY_FALLBACKS = []
    restored = Deployment.objects.get()
    assert (restored.callback_secret, restored.updated_at) == (shop.callback_secret, shop.updated_at)
    assert files.read_file(shop.workspace_id, file["fileId"]) == b"content"
    create(api, document("new"))
    assert Workflow.objects.get(name="new").pk > last
    assert refusal_of(archive) == "not-empty"


def test_a_backup_from_the_middle_of_a_rotation_needs_only_the_new_key(shop, settings, folder):
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "another key", [settings.SECRET_KEY]
    archive = back_up(with_key=False)
    start_afresh(settings, folder)
    settings.SECRET_KEY_FALLBACKS = []

    restore(archive)

    assert Deployment.objects.get().callback_secret == shop.callback_secret


def test_a_backup_without_its_key_needs_it_or_word_that_it_is_lost(api, settings, folder):
    archive = back_up(with_key=False)
    assert settings.SECRET_KEY.encode() not in b"".join(members_of(archive).values())
    start_afresh(settings, folder)

    assert (refusal_of(archive), User.objects.exists()) == ("wrong-key", False)

    restore(archive, needs_key=False)
    assert api.get("/me").status_code == 200


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(stored_run, monkeypatch):
    def write():
        with closing(connection):
            Commit.objects.create(run=stored_run(), seq=1, events=b"")

    def write_then_read(model, read=tables.read_rows):
        if model._meta.db_table.startswith("runs_"):
            other.submit(write).result(timeout=20)
        return read(model)

    write()
    monkeypatch.setattr(tables, "read_rows", write_then_read)
    with ThreadPoolExecutor(1) as other:
        members = members_of(back_up())

    assert [members[f"tables/runs_{name}.jsonl"].count(b"\n") for name in ("run", "commit")] == [1, 1]
    assert Run.objects.count() > 1


def test_a_damaged_or_newer_archive_is_refused_and_changes_nothing(shop, settings, folder):
    files.store(shop.workspace_id, files.arrival("a.bin", None, random.Random(1).randbytes(100_000)))
    members = members_of(archive := back_up())
    start_afresh(settings, folder)
    middle, (file,) = len(archive) // 2, (name for name in members if name.startswith("data/"))

    for broken in (
        b"",
        b"not a zip file",
        archive[:-100],
        archive[:middle] + bytes([archive[middle] ^ 1]) + archive[middle + 1 :],
        packed({name: members[name] for name in members if name != file}),
        packed({name: members[name] for name in members if name != "tables/runs_run.jsonl"}),
        packed(members, tables="none"),
        packed(members | {"tables/accounts_user.jsonl": members["tables/accounts_user.jsonl"].replace(b"[", b"[9", 1)}),
        packed(members | {"tables/workflows_version.jsonl": b""}),
    ):
        assert refusal_of(broken) == "damaged-backup"
    assert refusal_of(packed(members, format=2, tables="changed")) == "newer-format"
    assert refusal_of(packed(members, migrations=[["runs", "9999_later"]])) == "newer-format"
    assert not User.objects.exists()


def test_an_earlier_backup_is_replaced_only_on_request_and_only_by_a_whole_one(api, folder, monkeypatch):
    backups.backup(file := folder / "it.zip")
    first = file.read_bytes()
    with pytest.raises(CommandError, match="--force"):
        backups.backup(file)

    monkeypatch.setattr(tables, "last_id", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        backups.backup(file, force=True)

    assert (file.read_bytes(), file.stat().st_mode & 0o777, list(folder.glob(".it*"))) == (first, 0o600, [])


def test_a_backup_that_cannot_find_the_stored_files_says_so(shop, folder):
    file = files.store(shop.workspace_id, files.arrival("a.txt", None, b"content"))
    files.delete_content(shop.workspace_id, file["fileId"])

    with pytest.raises(CommandError, match="lacks 1 stored files"):
        backups.backup(folder / "it.zip")


def test_a_backup_made_with_another_key_than_the_servers_says_so(shop, settings, folder):
    settings.SECRET_KEY = "generated, since a cron job has none of the server's variables"

    with pytest.raises(CommandError, match="opens none of the secrets"):
        backups.backup(folder / "it.zip")
