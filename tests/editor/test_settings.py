import os
import runpy
import stat
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from editor import environment

DISTRIBUTED = {"DATABASE_URL": "postgresql://db.example.com/flowyard", "REDIS_URL": "redis://cache.example.com"}


@pytest.fixture
def settings_from(monkeypatch, tmp_path):
    def load(**variables):
        for name, value in {"FLOWYARD_DATA": str(tmp_path / "data"), **variables}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(find_spec("editor.settings").origin)

    return load


def test_tests_have_a_data_folder_of_their_own(settings):
    assert settings.DATA_DIR.name.startswith("flowyard-tests-")
    assert settings.DATA_DIR.samefile(os.environ["FLOWYARD_DATA"])


def test_the_defaults_are_private_and_local(settings_from):
    found = settings_from()

    folder = found["DATA_DIR"]
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    assert modes == {"data": 0o700, "secret-key": 0o600, "flowyard.sqlite3": 0o600}
    assert (found["EMBEDDED"], found["DEBUG"], found["ALLOWED_NETWORKS"]) == (True, False, [])
    assert found["ALLOWED_HOSTS"] == ["localhost", "127.0.0.1", "[::1]"]
    assert settings_from()["SECRET_KEY"] == found["SECRET_KEY"]


def test_processes_that_start_together_agree_on_the_secret_key(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        (key,) = set(threads.map(lambda _: environment.secret_key(tmp_path, embedded=True), range(8)))
    assert len(key) >= 50


def test_sqlite_commits_are_durable(db):
    with connection.cursor() as cursor:
        values = [cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")]
    assert values == ["wal", 2]


def test_two_urls_and_a_key_make_it_distributed(settings_from):
    found = settings_from(**DISTRIBUTED, FLOWYARD_SECRET_KEY="a key")

    assert not found["EMBEDDED"]
    assert found["DATABASES"]["default"]["OPTIONS"]["pool"]["max_size"] == 16


def test_an_https_address_is_allowed_and_makes_cookies_secure(settings_from):
    found = settings_from(FLOWYARD_PUBLIC_URL="https://Flows.example.com/")

    assert "flows.example.com" in found["ALLOWED_HOSTS"]
    assert found["CSRF_TRUSTED_ORIGINS"] == ["https://flows.example.com"]
    assert (found["SESSION_COOKIE_SECURE"], found["CSRF_COOKIE_SECURE"]) == (True, True)


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"DATABASE_URL": DISTRIBUTED["DATABASE_URL"]}, "but REDIS_URL is not"),
        ({"REDIS_URL": DISTRIBUTED["REDIS_URL"]}, "but DATABASE_URL is not"),
        (DISTRIBUTED, "FLOWYARD_SECRET_KEY is not set"),
        ({**DISTRIBUTED, "FLOWYARD_SECRET_KEY": "a key", "DATABASE_URL": "mysql://db"}, "must look like postgresql"),
        ({"FLOWYARD_ALLOWED_NETWORKS": "10.0.0.0/8, office"}, "'office'"),
        ({"FLOWYARD_PUBLIC_URL": "flows.example.com"}, "FLOWYARD_PUBLIC_URL"),
        ({"FLOWYARD_DATA": f"{__file__}/data"}, "cannot be made"),
    ],
)
def test_a_wrong_setting_is_named(settings_from, variables, complaint):
    with pytest.raises(ImproperlyConfigured, match=complaint):
        settings_from(**variables)
