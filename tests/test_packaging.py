import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.build_ui import compress

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
WANTED = {"run": PROJECT["dependencies"], "dev": PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]}


@pytest.mark.parametrize("lock", WANTED)
def test_the_lock_satisfies_pyproject_and_holds_only_pins(lock):
    lines = (ROOT / "requirements" / f"{lock}.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}

    assert not any(pin.url for pin in pins)
    for wanted in map(Requirement, WANTED[lock]):
        version = versions.get(canonicalize_name(wanted.name), "not locked")
        assert wanted.specifier.contains(version), f"Run `make lock` for {wanted}."


def test_static_files_are_served_compressed_to_anyone_with_no_collecting(client, settings, tmp_path):
    (tmp_path / "assets").mkdir()
    for name in ("app.js", "assets/editor-1a2b3c.js"):
        (tmp_path / name).write_text("console.log('flowyard');" * 100)
    compress(tmp_path)
    settings.STATICFILES_DIRS = [tmp_path]

    def headers(name):
        return client.head(f"/static/{name}", headers={"Accept-Encoding": "gzip"}).headers

    assert (headers("app.js")["Content-Encoding"], headers("app.js")["Cache-Control"]) == ("gzip", "max-age=0, public")
    assert "immutable" in headers("assets/editor-1a2b3c.js")["Cache-Control"]
    assert headers("unfold/css/styles.css")["Content-Type"].startswith("text/css")
