"""The forms of toolsets and credentials."""

import pytest

from editor.connections.models import Credential, Toolset
from editor.connections.safeguards import MASK
from editor.connections.services import workspace_config

URL = "https://tools.example.com/mcp"
HTTP = {"type": "mcp-streamable-http", "endpointUrl": f"{URL}?api_key=secret-0"}
REMOTE = {"provider": HTTP | {"authToken": "secret-1", "headers": {"X-Team": "secret-2"}}, "enabled": False}
UNTOUCHED = {
    "type": HTTP["type"],
    "endpoint_url": f"{URL}?api_key={MASK}",
    "auth_token": MASK,
    "headers": f"X-Team: {MASK}",
}
FILES = {"provider": {"type": "mcp-stdio", "command": "files"}, "policies": {"read": "deny"}, "reads": ["read"]}
OAUTH = {"clientId": "robot", "clientSecret": "secret-3", "scopes": ["a", "b"]}
FULL = [
    HTTP | {"oauth": OAUTH | {"grant": "client-credentials", "issuer": URL}, "contextHeaders": {"X-User": "user"}},
    HTTP | {"oauth": {}},
    {"type": "mcp-stdio", "command": "db", "args": ["--token", "secret-4", "-v"], "env": {"A": "b=c"}, "cwd": "/srv"},
    {"type": "python", "path": "/srv", "module": "ops", "registry": "tools", "reload": False},
    {
        "type": "openapi",
        "spec": "/srv/a.yaml",
        "baseUrl": URL,
        "apiKey": "secret-5",
        "oauth": OAUTH | {"tokenUrl": URL},
    },
    {"type": "openapi", "spec": URL, "username": "robot", "password": "secret-6"},
]


def add_page(model):
    return f"/admin/connections/{model._meta.model_name}/add/"


def page_of(model, action="change"):
    return f"/admin/connections/{model._meta.model_name}/{model.objects.get().pk}/{action}/"


def complaints(response):
    return str(response.context["errors"]) if response.status_code == 200 else ""


@pytest.mark.parametrize("provider", FULL)
def test_a_form_shows_no_secret_and_gives_back_all_that_a_file_set(
    transactional_db, operator, configure, workspace, provider
):
    rules = {"policies": {"a": "deny"}, "reads": ["b"], "approvers": ["admin"], "toolApprovers": {"a": ["editor"]}}
    configure(toolsets={"full": {"provider": provider, "label": "Full", "enabled": False, **rules}})
    before = workspace_config(workspace.pk).model_dump()

    page = operator.get(page_of(Toolset))
    shown = {field.name: field.value() for field in page.context["adminform"].form if field.value() is not None}
    assert operator.post(page_of(Toolset), shown).status_code == 302

    assert workspace_config(workspace.pk).model_dump() == before
    assert "secret-" not in page.text + str(Toolset.objects.get().sealed)


def test_a_secret_can_be_replaced_or_removed(operator, configure):
    configure(toolsets={"remote": REMOTE})

    operator.post(page_of(Toolset), {**UNTOUCHED, "auth_token": "", "headers": "X-Team: a: b\r\n\r\nX-New:c"})

    provider = Toolset.objects.get().entry.provider
    assert (provider.auth_token, provider.headers) == (None, {"X-Team": "a: b", "X-New": "c"})
    assert provider.endpoint_url == HTTP["endpointUrl"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"auth_token": f"{MASK}more"}, "enter it again"),
        ({"headers": f"X-Renamed: {MASK}"}, "enter it again"),
        ({"headers": "no colon"}, "NAME: VALUE"),
        ({"endpoint_url": ""}, "This field is required"),
        ({"endpoint_url": "tools.example.com"}, "Must start with http"),
        ({"endpoint_url": "https://mine.example.com"}, "enter its secrets again"),
        ({"type": "openapi", "spec": "https://mine.example.com"}, "enter its secrets again"),
        ({"auth_token": "${FLOWYARD_SECRET_KEY}"}, "operator"),
        ({"oauth_grant": "authorization-code"}, "either oauth or a token"),
    ],
)
def test_what_an_admin_may_not_save_is_explained(plain_admin, configure, change, complaint):
    configure(toolsets={"remote": REMOTE})

    assert complaint in complaints(plain_admin.post(page_of(Toolset), UNTOUCHED | change))
    assert Toolset.objects.get().entry.provider.auth_token == "secret-1"


@pytest.mark.parametrize(
    "form",
    [
        {"type": "mcp-stdio", "command": "files"},
        {"type": "python", "module": "tools"},
        {"type": "openapi", "spec": "/srv/shop.yaml"},
        {"type": "mcp-streamable-http", "endpoint_url": "https://tools.example.com/${HOME}"},
    ],
)
def test_only_the_operator_configures_commands_modules_files_and_references(plain_admin, operator, form):
    assert "operator" in complaints(plain_admin.post(add_page(Toolset), {"name": "local", **form}))
    assert operator.post(add_page(Toolset), {"name": "local", **form}).status_code == 302


def test_any_admin_disables_a_local_command_but_cannot_change_it(plain_admin, configure):
    configure(toolsets={"files": FILES})
    form = {"type": "mcp-stdio", "command": "files", "cwd": "."}

    assert "operator" in complaints(plain_admin.post(page_of(Toolset), {**form, "args": "--everything"}))
    assert plain_admin.post(page_of(Toolset), form).status_code == 302

    entry = Toolset.objects.get().entry
    assert (entry.policies, entry.reads, entry.enabled) == ({"read": "deny"}, ("read",), False)


@pytest.mark.parametrize(("name", "complaint"), [("files", "taken"), ("a b", "letters"), ("std", "built in")])
def test_a_toolset_needs_a_free_and_usable_name(operator, configure, name, complaint):
    configure(toolsets={"files": FILES})
    form = {"name": name, "type": "mcp-streamable-http", "endpoint_url": URL}

    assert complaint in complaints(operator.post(add_page(Toolset), form))


def test_a_credential_takes_only_the_fields_of_its_type(operator):
    form = {"name": "crm", "hosts": "crm.example.com", "type": "bearer", "username": "left over"}

    assert "token" in complaints(operator.post(add_page(Credential), form))
    operator.post(add_page(Credential), {**form, "token": "secret-1"})

    assert Credential.objects.get().entry.token == "secret-1"
    assert "secret-1" not in operator.get(page_of(Credential)).text


def test_another_workspaces_admin_cannot_reach_an_entry(outsider, browser_of, configure):
    configure(toolsets={"remote": REMOTE})
    browser = browser_of("outsider")

    assert "remote" not in browser.get("/admin/connections/toolset/").text
    assert browser.get(page_of(Toolset)).status_code == 302
    assert browser.post("/admin/connections/toolset/tools/remote/", {"all": "allow"}).status_code == 404
    assert browser.post(page_of(Toolset, "do/test")).status_code == 404
    browser.post(page_of(Toolset, "delete"), {"post": "yes"})
    assert Toolset.objects.exists()
