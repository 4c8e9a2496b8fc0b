"""Exporting without secrets, and changing the key that encrypts them."""

import pytest

from editor.connections.exporting import export_config
from editor.connections.models import OAuthValue, Toolset
from editor.connections.rotation import reseal
from editor.connections.services import apply_config, workspace_config
from providers.config.files import dump_config, load_config

REMOTE = {
    "type": "mcp-streamable-http",
    "endpointUrl": "https://robot:secret-1@tools.example.com/mcp",
    "authToken": "secret-2",
    "headers": {"X-Key": "Bearer ${SHARED}"},
}


@pytest.fixture(autouse=True)
def entries(configure):
    configure(
        providers={"main": {"config": {"apiKey": "secret-3"}}},
        toolsets={"remote": {"provider": REMOTE, "policies": {"no": "deny"}}},
        credentials={"shop": {"type": "basic", "username": "u", "password": "secret-4", "hosts": ["shop.example.com"]}},
    )


def test_an_export_has_no_secret_and_applying_it_again_loses_none(workspace, tmp_path):
    before = workspace_config(workspace.pk).model_dump()
    config, variables = export_config(workspace.pk)
    files = dump_config(config)
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    changes = apply_config(workspace.pk, load_config(tmp_path))

    assert ("secret-" in str(files), "Bearer ${SHARED}" in files["toolsets.yaml"]) == (False, True)
    assert (len(variables), "TOOLSET_REMOTE_AUTH_TOKEN" in variables) == (4, True)
    assert {change for section in changes.values() for change in section.values()} == {"unchanged"}
    assert workspace_config(workspace.pk).model_dump() == before


def test_after_resealing_the_old_key_is_not_needed(workspace, settings):
    before = workspace_config(workspace.pk).model_dump()
    OAuthValue.objects.create(toolset=Toolset.objects.get(), key="tokens", value="secret-5")
    old, settings.SECRET_KEY = settings.SECRET_KEY, "a new key"
    assert "toolset remote" in reseal().unreadable

    settings.SECRET_KEY_FALLBACKS = [old]
    assert reseal().unreadable == []
    settings.SECRET_KEY_FALLBACKS = []

    assert (workspace_config(workspace.pk).model_dump(), OAuthValue.objects.get().value) == (before, "secret-5")
