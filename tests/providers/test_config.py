import subprocess
import sys

import pytest

from providers.config.entries import Config
from providers.config.environment import config_from_environment
from providers.config.files import ConfigError, dump_config, load_config
from providers.config.secrets import is_reference, map_secrets, secrets_of

FILES = {
    "providers.yaml": """version: 1
providers:
  main: {type: openai-compatible, config: {apiKey: "${MAIN_KEY}", baseUrl: "https://models.example.com/v1"}}
""",
    "models.yaml": """version: 1
models:
  general: {provider: main, config: {model: small}}
  rewriter: {provider: main, config: {model: large}, fallback: general}
""",
    "toolsets.yaml": """version: 1
toolsets:
  github:
    provider: {type: mcp-streamable-http, endpointUrl: "http://gateway:8080/mcp", authToken: written-out}
    policies: {search: allow}
    reads: [search]
  ops: {provider: {type: python, path: code, module: ops}}
  files: {provider: {type: mcp-stdio, command: npx, args: [--port, 80], env: {TOKEN: abc}}}
""",
    "credentials.yaml": """version: 1
credentials:
  shop: {type: basic, username: robot, password: "${SHOP_PASSWORD}", hosts: [shop.example.com]}
""",
}


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder


def test_references_are_kept_and_paths_are_anchored_to_the_folder(tmp_path):
    config = load_config(written(tmp_path, FILES))

    assert config.providers["main"].config.api_key == "${MAIN_KEY}"
    assert config.models["rewriter"].fallback == "general"
    assert config.toolsets["ops"].provider.path == str(tmp_path / "code")
    assert config.toolsets["files"].provider.cwd == str(tmp_path)
    assert config.toolsets["files"].provider.args == ("--port", "80")
    assert [name for name, toolset in config.toolsets.items() if toolset.is_local] == ["ops", "files"]


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "version: 1\nmodels:\n"])
def test_missing_and_empty_files_configure_nothing(tmp_path, text):
    assert load_config(written(tmp_path, {"models.yaml": text})) == Config()


def test_a_field_left_blank_takes_its_default(tmp_path):
    config = load_config(written(tmp_path, {"toolsets.yaml": FILES["toolsets.yaml"].replace("{search: allow}", "")}))

    assert config.toolsets["github"].policies == {}


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    clean = load_config(written(tmp_path / "a", {"models.yaml": FILES["models.yaml"]}))
    messy = "\ufeff" + FILES["models.yaml"].replace("\n", "\r\n\r\n")

    assert load_config(written(tmp_path / "b", {"Models.YML": messy})) == clean


def test_an_export_loads_as_the_same_configuration(tmp_path):
    config = load_config(written(tmp_path / "a", FILES))

    assert load_config(written(tmp_path / "b", dump_config(config))).model_dump() == config.model_dump()


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (
            "toolsets.yaml",
            "authToken",
            "authTokn",
            ':4: toolsets.github.provider.authTokn: Unknown field. Did you mean "authToken"?',
        ),
        (
            "toolsets.yaml",
            "search: allow",
            "search: yes",
            ":5: toolsets.github.policies.search: Input should be 'allow'",
        ),
        ("toolsets.yaml", ", module: ops", "", ':7: toolsets.ops.provider: "module" is missing.'),
        ("toolsets.yaml", "type: python", "type: ruby", "'mcp-streamable-http', 'mcp-stdio', 'openapi', 'python'"),
        ("toolsets.yaml", "  ops:", "  std:", '"std" is built in'),
        ("toolsets.yaml", "  ops:", "  workflow:", "kept for workflows"),
        ("toolsets.yaml", "  ops:", "  a/b:", ":7: toolsets.a/b: A name is made of"),
        ("models.yaml", "version: 1", "version: 2", ":1: version: Only version 1"),
        ("models.yaml", "models:", "model:", ':2: model: This file holds only "models"'),
        ("models.yaml", "  rewriter", "  general", "models.yaml:4: "),
        ("providers.yaml", "https://", "", ":3: providers.main.config.baseUrl: must start with http"),
        ("credentials.yaml", "basic", "bearer", ":3: credentials.shop: a bearer credential takes hosts, token"),
        ("credentials.yaml", "[shop", "[https://shop", "without a scheme"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, name, old, new, expected):
    with pytest.raises(ConfigError) as raised:
        load_config(written(tmp_path, {name: FILES[name].replace(old, new)}))

    assert str(raised.value).startswith(str(tmp_path / name))
    assert expected in str(raised.value)
    assert "written-out" not in str(raised.value)


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(ConfigError, match="is not a folder"):
        load_config(tmp_path / "absent")


def test_references_to_absent_entries_are_listed(tmp_path):
    models = load_config(written(tmp_path / "a", {"models.yaml": FILES["models.yaml"]}))
    providers = load_config(written(tmp_path / "b", {"providers.yaml": FILES["providers.yaml"]}))

    assert 'provider "main"' in models.dangling_references()[0]
    assert models.over(providers).dangling_references() == []


def test_secrets_can_be_found_and_replaced(tmp_path):
    config = load_config(written(tmp_path, FILES))

    hidden = map_secrets(config, lambda _, secret: secret if is_reference(secret) else "***")

    assert secrets_of(hidden) == {
        ("providers", "main", "config", "apiKey"): "${MAIN_KEY}",
        ("toolsets", "github", "provider", "authToken"): "***",
        ("toolsets", "files", "provider", "env", "TOKEN"): "***",
        ("credentials", "shop", "password"): "${SHOP_PASSWORD}",
    }


def test_the_openai_variables_give_a_general_role(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    assert config_from_environment() == Config()

    monkeypatch.setenv("OPENAI_API_KEY", "abc")
    monkeypatch.setenv("OPENAI_MODEL", "tiny")
    config = config_from_environment()

    assert config.providers["openai"].config.api_key == "${OPENAI_API_KEY}"
    assert config.models["general"].config.model == "tiny"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from providers import tool", {"pydantic", "asyncio"}),
        (
            "import providers.connections, providers.tools.std as std; std.std_tools()",
            {"httpx2", "mcp", "openai", "pydantic_ai", "aiosmtplib"},
        ),
    ],
)
def test_importing_loads_no_client_library(code, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)

    assert not unwanted & set(loaded.split())
