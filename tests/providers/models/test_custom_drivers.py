import shutil
import sys
from pathlib import Path

import pytest
from pydantic import ValidationError

from providers.config.entries import Config
from providers.config.files import ConfigError, load_config
from providers.config.models import StoredProvider
from providers.config.secrets import secrets_of
from providers.models.registry import install_drivers, installed_drivers
from tests.providers.helpers import SECRET, failure, outside
from tests.providers.models import formats
from tests.providers.models.asking import ask

EXAMPLES = Path(__file__).parents[3] / "examples"
MANIFEST = "apiVersion: 1\nkind: provider\ntype: parrot\nentrypoint: driver:driver\n"
PARROT = """
from providers.models.driver import DriverConfig, ModelDriver, write_only

class Settings(DriverConfig):
    watchword: str = write_only()

def create_model(settings, target):
    from pydantic_ai.models.function import FunctionModel

    async def stream(messages, info):
        yield f"{target.model} says {settings.watchword}"

    return FunctionModel(stream_function=stream)

driver = ModelDriver(display_name="Parrot", config=Settings, create_model=create_model)
"""
SECTIONS = {
    "providers": {"main": {"type": "parrot", "config": {"watchword": SECRET}}},
    "models": {"general": {"provider": "main", "config": {"model": "Polly"}}},
}


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOWYARD_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


def add_parrot(root, manifest=MANIFEST, module=PARROT):
    (folder := root / "drivers/provider/parrot").mkdir(parents=True)
    (folder / "manifest.yaml").write_bytes(manifest.encode())
    (folder / "driver.py").write_text(module)
    (root / "providers.yaml").write_text("version: 1\nproviders:\n  main: {type: parrot, config: {watchword: x}}\n")
    return root


async def test_the_example_driver_works_from_a_configuration_folder(connect, serve, tmp_path):
    server = serve(lambda _: formats.chat())
    shutil.copytree(EXAMPLES / "drivers", tmp_path / "drivers")
    settings = f"{{accountId: acme, apiToken: {SECRET}, baseUrl: '{server.url}'}}"
    (tmp_path / "providers.yaml").write_text(f"providers: {{edge: {{type: workers-ai, config: {settings}}}}}")
    (tmp_path / "models.yaml").write_text("models: {general: {provider: edge, config: {model: '@cf/meta/llama'}}}")
    config = load_config(tmp_path)

    reply = await ask(outside(connect(**dict(config))).models)

    (sent,) = server.requests
    assert reply.message["content"] == "Hello there"
    assert (sent.path, sent.headers["Authorization"]) == ("/accounts/acme/ai/v1/chat/completions", f"Bearer {SECRET}")
    assert secrets_of(config) == {("providers", "edge", "config", "apiToken"): SECRET}


@pytest.mark.parametrize(
    "manifest",
    [MANIFEST, "\ufeff" + MANIFEST.replace("\n", "\r\n\r\n"), MANIFEST.replace("driver:driver", "driver.py")],
)
async def test_a_driver_in_the_data_folder_is_found_and_its_write_only_fields_are_redacted(connect, data, manifest):
    add_parrot(data, manifest)

    reply = await ask(outside(connect(**SECTIONS)).models)

    assert reply.message["content"] == "Polly says [redacted]"


async def test_a_package_declares_a_driver_as_an_entry_point(connect, tmp_path, monkeypatch):
    (record := tmp_path / "parrot-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: parrot\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[flowyard.providers]\nparrot = packaged_parrot:driver\n")
    (tmp_path / "packaged_parrot.py").write_text(PARROT)
    monkeypatch.syspath_prepend(tmp_path)

    assert installed_drivers()["parrot"].display_name == "Parrot"
    assert (await ask(outside(connect(**SECTIONS)).models)).message["content"].startswith("Polly says")
    del sys.modules["packaged_parrot"]


def test_a_folders_driver_serves_its_own_files_alone_until_it_is_installed(tmp_path):
    folder = add_parrot(tmp_path / "config")
    load_config(folder)

    for kind in ("parrot", "../../../config/drivers/provider/parrot", str(folder / "drivers/provider/parrot")):
        with pytest.raises(ValidationError):
            Config.model_validate({"providers": {"main": {"type": kind, "config": {"watchword": "x"}}}})

    assert install_drivers(folder) == ["parrot"]
    assert Config.model_validate(SECTIONS).providers["main"].driver.display_name == "Parrot"


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"manifest": MANIFEST.replace("1", "2")}, "manifest.yaml: apiVersion"),
        ({"manifest": MANIFEST.replace("parrot", "crow")}, "the name of its folder"),
        ({"manifest": "kind: [oops"}, "This is not valid YAML"),
        ({"manifest": MANIFEST.replace("driver:driver", "../other:driver")}, "entrypoint"),
        ({"module": "import not_installed"}, "No module named 'not_installed'"),
        ({"module": "driver = 3"}, "must name a providers.models.driver.ModelDriver"),
        ({"module": PARROT.replace("write_only()", "write_only(min_length=3)")}, "watchword cannot be stored"),
    ],
)
def test_a_broken_driver_is_explained_and_spoils_no_other(data, files, told):
    with pytest.raises(ConfigError) as raised:
        load_config(add_parrot(data, **files))

    (problem,) = raised.value.problems
    assert "providers.yaml:3" in problem
    assert told in problem
    assert "openai" in installed_drivers()


async def test_a_stored_provider_whose_driver_is_gone_fails_only_its_own_calls(connect):
    stored = StoredProvider.model_validate(SECTIONS["providers"]["main"])

    error = await failure(ask(outside(connect(**SECTIONS | {"providers": {"main": stored}})).models))

    assert 'no driver of the type "parrot"' in error.message
    assert stored.model_dump(exclude_unset=True) == SECTIONS["providers"]["main"]
