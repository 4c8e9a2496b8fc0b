import pytest

from editor.accounts.models import Workspace
from editor.accounts.services import default_workspace
from tests.support.api import Api


@pytest.fixture
def workspace(db):
    return default_workspace()


@pytest.fixture
def api(workspace):
    """The default workspace's admin, who is the operator."""
    return Api.for_new_user(workspace, "operator", "admin")


@pytest.fixture
def api_as(workspace):
    def make(role, *, is_agent=False):
        return Api.for_new_user(workspace, f"{role}-{'agent' if is_agent else 'user'}", role, is_agent=is_agent)

    return make


@pytest.fixture
def outsider(db):
    """An admin of some other workspace."""
    return Api.for_new_user(Workspace.objects.create(name="other"), "outsider", "admin")
