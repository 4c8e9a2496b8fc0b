import pytest

from editor.admin.site import site
from editor.connections.models import ENTRY_ROWS, Credential, ModelRole, Provider, Toolset
from editor.connections.safeguards import MASK
from editor.connections.services import workspace_config
from providers.config.entries import Config
from tests.support.model_server import HttpError, ModelServer

URL = "https://models.example.com/v1"
MAIN = {"config": {"baseUrl": URL, "apiKey": "secret-1", "headers": {"X-Team": "secret-2"}}}
GENERAL = {"provider": "main", "config": {"model": "small"}}
FILES = {"provider": {"type": "mcp-stdio", "command": "files"}, "policies": {"read": "ask"}}
UNTOUCHED = {"base_url": URL, "api_key": MASK, "headers": f"X-Team: {MASK}"}


def add_page(model):
    return f"/admin/connections/{model._meta.model_name}/add/"


def page_of(model, action="change"):
    return f"/admin/connections/{model._meta.model_name}/{model.objects.get().pk}/{action}/"


def complaints(response):
    return str(response.context["errors"]) if response.status_code == 200 else ""


@pytest.mark.parametrize(("reply", "told"), [("OK", "works"), (HttpError(401, "wrong key"), "failed a test message")])
def test_one_page_takes_a_newcomer_to_a_general_role_and_tries_it(transactional_db, operator, api, reply, told):
    with ModelServer([reply]) as server:
        form = {"name": "main", "base_url": server.url, "api_key": "secret-1", "general_model": "small"}
        page = operator.post(add_page(Provider), form, follow=True)

    assert told in page.text
    assert (server.requests[0]["model"], server.headers[0]["Authorization"]) == ("small", "Bearer secret-1")
    assert api.get("/me").json()["hasModel"]
    assert "general_model" not in operator.get(add_page(Provider)).text


def test_secrets_are_absent_from_pages_and_kept_when_left_alone(operator, configure, workspace):
    configure(providers={"main": MAIN})
    before = workspace_config(workspace.pk)

    assert operator.post(page_of(Provider), UNTOUCHED).status_code == 302

    assert workspace_config(workspace.pk).model_dump() == before.model_dump()
    for page in (page_of(Provider), page_of(Provider, "history"), "/admin/connections/provider/"):
        assert "secret-" not in operator.get(page).text


def test_a_secret_can_be_replaced_or_removed(operator, configure):
    configure(providers={"main": MAIN})

    operator.post(page_of(Provider), {**UNTOUCHED, "api_key": "", "headers": "X-Team: a: b\r\n\r\nX-New:c"})

    settings = Provider.objects.get().entry.config
    assert (settings.api_key, settings.headers) == (None, {"X-Team": "a: b", "X-New": "c"})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"api_key": f"{MASK}more"}, "enter it again"),
        ({"headers": f"X-Renamed: {MASK}"}, "enter it again"),
        ({"headers": "no colon"}, "NAME: VALUE"),
        ({"base_url": "models.example.com"}, "Must start with http"),
        ({"base_url": "https://mine.example.com"}, "enter its secrets again"),
        ({"api_key": "${FLOWYARD_SECRET_KEY}"}, "operator"),
    ],
)
def test_what_an_admin_may_not_save_is_explained(plain_admin, configure, change, complaint):
    configure(providers={"main": MAIN})

    assert complaint in complaints(plain_admin.post(page_of(Provider), UNTOUCHED | change))
    assert Provider.objects.get().entry.config.api_key == "secret-1"


@pytest.mark.parametrize(
    "form",
    [
        {"type": "mcp-stdio", "command": "files"},
        {"type": "python", "module": "tools"},
        {"type": "mcp-streamable-http", "endpoint_url": "https://tools.example.com/${HOME}"},
    ],
)
def test_only_the_operator_configures_commands_modules_and_references(plain_admin, operator, form):
    assert "operator" in complaints(plain_admin.post(add_page(Toolset), {"name": "local", **form}))
    assert operator.post(add_page(Toolset), {"name": "local", **form}).status_code == 302


def test_any_admin_sets_the_policies_of_a_local_command_but_not_the_command(plain_admin, configure):
    configure(toolsets={"files": FILES})
    form = {"type": "mcp-stdio", "command": "files", "rules-policy-read": "allow", "rules-effect-read": "read"}

    assert "operator" in complaints(plain_admin.post(page_of(Toolset), {**form, "args": "--everything"}))
    assert plain_admin.post(page_of(Toolset), form).status_code == 302

    entry = Toolset.objects.get().entry
    assert (entry.policies, entry.reads, entry.enabled) == ({"read": "allow"}, ("read",), False)


@pytest.mark.parametrize(("name", "complaint"), [("files", "taken"), ("a b", "letters"), ("std", "built in")])
def test_a_toolset_needs_a_free_and_usable_name(operator, configure, name, complaint):
    configure(toolsets={"files": FILES})
    form = {"name": name, "type": "mcp-streamable-http", "endpoint_url": URL}

    assert complaint in complaints(operator.post(add_page(Toolset), form))


def test_a_model_role_is_made_from_plain_fields(operator, configure):
    configure(providers={"main": MAIN})
    form = {"name": "cheap", "provider": "main", "model": "small", "temperature": "0", "reply_format": "prompt"}

    operator.post(add_page(ModelRole), {**form, "input_price": "0.1", "output_price": "0.4", "extra_body": "{}"})

    options = ModelRole.objects.get().entry.config
    assert (options.temperature, options.price.output, options.reply_format) == (0, 0.4, "prompt")


def test_a_credential_takes_only_the_fields_of_its_type(operator):
    form = {"name": "crm", "hosts": "crm.example.com", "type": "bearer", "username": "left over"}

    assert "token" in complaints(operator.post(add_page(Credential), form))
    operator.post(add_page(Credential), {**form, "token": "secret-1"})

    assert Credential.objects.get().entry.token == "secret-1"


def test_a_provider_cannot_be_deleted_while_a_role_uses_it(operator, configure):
    configure(providers={"main": MAIN}, models={"general": GENERAL})

    assert "Model role: general" in operator.post(page_of(Provider, "delete"), {"post": "yes"}).text

    operator.post(page_of(ModelRole, "delete"), {"post": "yes"})
    operator.post(page_of(Provider, "delete"), {"post": "yes"})
    assert not Provider.objects.exists()


def test_another_workspaces_admin_cannot_reach_an_entry(outsider, browser_of, configure):
    configure(providers={"main": MAIN})
    browser = browser_of("outsider")

    assert URL not in browser.get("/admin/connections/provider/").text
    assert browser.get(page_of(Provider)).status_code == 302
    browser.post(page_of(Provider, "delete"), {"post": "yes"})
    assert Provider.objects.exists()


@pytest.mark.parametrize("model", ENTRY_ROWS)
def test_saving_a_form_drops_nothing_that_a_file_can_set(operator, model):
    definitions = Config.model_json_schema()["$defs"]

    def places(schema):
        for kind in schema.get("anyOf") or schema.get("oneOf") or ():
            yield from places(kind)
        for key, field in definitions.get(schema.get("$ref", "").split("/")[-1], {}).get("properties", {}).items():
            yield from [f"{key}.{inner}" for inner in places(field)] or [key]

    form = site.get_model_admin(model).form
    on_page = {
        field.field.name
        for part in operator.get(add_page(model)).context["adminform"]
        for line in part
        for field in line
    }
    fixed_or_in_the_table_of_tools = {"type", "policies", "reads", "idempotent"}

    settable = set(places({"$ref": model.entry_type.__name__})) - fixed_or_in_the_table_of_tools
    assert settable
    assert settable <= {place for name, place in form.places.items() if name in on_page}
