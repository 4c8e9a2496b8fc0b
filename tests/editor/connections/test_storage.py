import pytest

from editor.accounts.models import Workspace
from editor.connections.models import ENTRY_ROWS, Provider
from editor.connections.services import workspace_config
from editor.rest.problems import Refusal
from providers.config.entries import Config

SECTIONS = {
    "providers": {"main": {"config": {"apiKey": "secret-1", "headers": {"X-Team": "secret-2"}}}},
    "models": {"general": {"provider": "main", "config": {"model": "small", "extraBody": {"z": 1, "a": None}}}},
    "toolsets": {"files": {"provider": {"type": "mcp-stdio", "command": "files", "env": {"KEY": "secret-3"}}}},
    "credentials": {"crm": {"type": "bearer", "hosts": ["crm.example.com"], "token": "secret-4"}},
}


def revision():
    return Workspace.objects.get(name="default").config_revision


def test_entries_come_back_as_given_but_their_secrets_are_not_in_the_database(configure, workspace):
    configure(**SECTIONS)

    assert workspace_config(workspace.pk).model_dump() == Config.model_validate(SECTIONS).model_dump()
    assert "secret-" not in str([list(rows.objects.values()) for rows in ENTRY_ROWS])


def test_the_revision_rises_with_each_change_and_only_then(configure):
    configure(**SECTIONS)
    first = revision()

    assert configure(**SECTIONS)["providers"] == {"main": "unchanged"}
    assert revision() == first
    assert configure(providers={"main": {}})["providers"] == {"main": "updated"}
    assert revision() == first + 1
    Provider.objects.all().delete()
    assert revision() == first + 2


def test_applying_is_all_or_nothing(configure, workspace):
    with pytest.raises(Refusal, match='provider "absent"'):
        configure(providers=SECTIONS["providers"], models={"general": {"provider": "absent", "config": {"model": "m"}}})

    assert workspace_config(workspace.pk) == Config()


def test_the_environment_lies_beneath_the_default_workspace_alone(configure, workspace, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-example")
    assert workspace_config(workspace.pk).models["general"].provider == "openai"

    configure(**SECTIONS)

    assert workspace_config(workspace.pk).models["general"].provider == "main"
    assert workspace_config(Workspace.objects.create(name="other").pk) == Config()


def test_a_changed_secret_key_costs_only_the_entries_with_secrets(configure, workspace, settings, caplog):
    configure(providers={**SECTIONS["providers"], "local": {}})
    settings.SECRET_KEY = "another key"

    assert list(workspace_config(workspace.pk).providers) == ["local"]
    assert "FLOWYARD_SECRET_KEY" in caplog.text
    assert configure(**SECTIONS)["providers"] == {"main": "updated"}
