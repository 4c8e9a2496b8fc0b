"""Only an operator leads a provider or a toolset into the server's own network."""

from ipaddress import ip_network

import pytest

from editor.connections.models import Provider, Toolset
from editor.connections.safeguards import MASK
from tests.support.api import Api
from tests.support.web_server import Page, WebServer

pytestmark = pytest.mark.django_db(transaction=True)

PROVIDERS, TOOLSETS = "/admin/connections/provider/", "/admin/connections/toolset/"
MCP, REFUSED = "mcp-streamable-http", "not a public address"


@pytest.fixture
def private():
    with WebServer(lambda _: Page(status=404)) as server:
        yield server


@pytest.fixture
def admin_api(api, workspace):
    return Api.for_new_user(workspace, "not-the-operator", "admin")


@pytest.mark.parametrize("kind", ["openai-compatible", "openai", "anthropic", "google", "azure-openai"])
def test_an_admins_first_model_is_not_looked_for_at_a_private_address(admin_api, private, kind):
    config = {"endpoint" if kind == "azure-openai" else "baseUrl": private.url, "apiKey": "a-key"}
    admin_api.post("/model-setup/models", {"type": kind, "config": config})
    found = admin_api.post("/model-setup", {"type": kind, "config": config, "model": "small"}).json()

    assert REFUSED in found["message"]
    assert private.requests == []


def test_an_admins_provider_reaches_a_private_address_once_the_operator_lets_it(plain_admin, operator, private):
    form = {"name": "main", "base_url": private.url.replace("127.0.0.1", "localhost")}
    assert REFUSED in plain_admin.post(f"{PROVIDERS}add/?type=openai-compatible", form, follow=True).text
    page = f"{PROVIDERS}{Provider.objects.get().pk}/change/"
    plain_admin.post(page, form)
    assert operator.get(page).context["adminform"].form["public_only"].value() is True
    assert private.requests == []

    operator.post(page, form)
    assert private.requests


@pytest.mark.parametrize(("kind", "field"), [(MCP, "endpoint_url"), ("openapi", "spec")])
def test_an_admins_toolset_reaches_only_the_allowed_private_ranges(plain_admin, api, private, settings, kind, field):
    plain_admin.post(f"{TOOLSETS}add/", {"name": "inside", "enabled": "on", "type": kind, field: private.url})
    assert REFUSED in api.post("/toolsets/inside/test").text
    assert private.requests == []

    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    api.post("/toolsets/inside/test")
    assert private.requests


def test_an_admins_toolset_signs_in_at_no_private_address(plain_admin, private):
    form = {"name": "inside", "type": MCP, "endpoint_url": private.url, "oauth_grant": "authorization-code"}
    plain_admin.post(f"{TOOLSETS}add/", form)

    assert REFUSED in plain_admin.post(f"{TOOLSETS}{Toolset.objects.get().pk}/do/connect/", follow=True).text
    assert private.requests == []


@pytest.mark.parametrize(
    ("change", "is_guarded"),
    [
        ({"label": "Ours", "auth_token": "a-new-token", "headers": "X-Team: new"}, False),
        ({"endpoint_url": "https://other.example.com", "headers": ""}, True),
        ({"headers": "Host: other.example.com"}, True),
        ({"context_headers": "Host: user"}, True),
    ],
)
def test_the_operators_address_stays_open_until_an_admin_leads_it_elsewhere(plain_admin, configure, change, is_guarded):
    provider = {"type": MCP, "endpointUrl": "https://tools.example.com", "headers": {"X-Team": "old"}}
    configure(toolsets={"ours": {"provider": provider, "enabled": False}})
    form = {"type": MCP, "endpoint_url": provider["endpointUrl"], "headers": f"X-Team: {MASK}"}

    assert plain_admin.post(f"{TOOLSETS}{Toolset.objects.get().pk}/change/", form | change).status_code == 302
    assert Toolset.objects.get().entry.provider.public_only is is_guarded
