import pytest

from editor import environment
from editor.accounts.services import create_user
from tests.support.api import PASSWORD
from tests.support.identity_provider import IdentityProvider


@pytest.fixture
def ada(workspace):
    return create_user(workspace, "ada", PASSWORD, "admin", email="Ada@example.com")


@pytest.fixture
def use(settings, monkeypatch):
    def use(provider):
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        settings.OIDC = environment.oidc_client()
        return provider

    return use


@pytest.fixture
def provider(ada, use):
    with IdentityProvider() as provider:
        yield use(provider)
