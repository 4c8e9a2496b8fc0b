import pytest

from editor.connections.services import apply_config
from providers.config.entries import Config


@pytest.fixture
def configure(workspace):
    return lambda **sections: apply_config(workspace.pk, Config.model_validate(sections))
