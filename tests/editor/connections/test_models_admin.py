import shutil
from pathlib import Path

import pytest

from editor.connections.health import health_of
from editor.connections.models import ModelRole, Provider
from editor.connections.safeguards import MASK
from editor.connections.services import workspace_config
from tests.support.model_server import HttpError, ModelServer

PROVIDERS, ROLES = "/admin/connections/provider/", "/admin/connections/modelrole/"
EXAMPLE_DRIVERS = Path(__file__).parents[3] / "examples/drivers"
URL = "http://127.0.0.1:9/v1"
MAIN = {"config": {"baseUrl": URL, "apiKey": "secret-1", "headers": {"X-Team": "secret-2"}}, "maxConcurrency": 3}
UNTOUCHED = {"base_url": URL, "api_key": MASK, "headers": f"X-Team: {MASK}", "max_concurrency": 3}


def page_of(listing, model):
    return f"{listing}{model.objects.get().pk}/change/"


def complaints(response):
    return str(response.context["errors"]) if response.status_code == 200 else ""


def told(response):
    return " ".join(map(str, response.context["messages"]))


@pytest.fixture
def example_driver(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOWYARD_DATA", str(tmp_path))
    return shutil.copytree(EXAMPLE_DRIVERS, tmp_path / "drivers")


@pytest.mark.parametrize(
    ("reply", "diagnosis", "state"),
    [("OK", "small answered", "healthy"), (HttpError(401), "did not accept the API key", "failing")],
)
def test_one_page_makes_a_general_role_and_tries_it(transactional_db, operator, workspace, reply, diagnosis, state):
    with ModelServer([reply]) as server:
        form = {"name": "main", "base_url": server.url, "api_key": "secret-1", "general_model": "small"}
        page = operator.post(f"{PROVIDERS}add/?type=openai-compatible", form, follow=True)

    assert diagnosis in told(page)
    assert (server.requests[0]["model"], server.headers[0]["Authorization"]) == ("small", "Bearer secret-1")
    assert health_of(workspace.pk, "providers", "main").state == state
    assert "general_model" not in operator.get(f"{PROVIDERS}add/?type=openai").text


def test_a_provider_is_tested_by_its_list_of_models_and_a_role_by_a_message(operator, configure, workspace):
    with ModelServer([HttpError(404, "model not found")]) as server:
        general = {"provider": "main", "config": {"model": "smal"}}
        configure(providers={"main": {"config": {"baseUrl": server.url}}})
        listed = operator.post(f"{PROVIDERS}{Provider.objects.get().pk}/test/", follow=True)
        configure(models={"general": general})
        tried = operator.post(f"{ROLES}{ModelRole.objects.get().pk}/test/", follow=True)

    assert told(listed) == 'Provider "main" works. It offers large, small.'
    assert 'Did you mean "small"?' in told(tried)
    assert health_of(workspace.pk, "models", "general").state == "failing"
    assert health_of(workspace.pk, "providers", "main").state == "healthy"


def test_another_workspace_cannot_test_a_provider(outsider, browser_of, configure):
    configure(providers={"main": MAIN})

    assert browser_of("outsider").post(f"{PROVIDERS}{Provider.objects.get().pk}/test/").status_code == 404


def test_a_provider_cannot_be_deleted_while_a_role_uses_it(operator, configure):
    configure(providers={"main": MAIN}, models={"general": {"provider": "main", "config": {"model": "small"}}})

    page = operator.post(f"{PROVIDERS}{Provider.objects.get().pk}/delete/", {"post": "yes"})

    assert "Model role: general" in page.text
    assert Provider.objects.exists()


def test_each_driver_has_a_form_of_its_own_settings(operator, example_driver):
    assert "Cloudflare Workers AI" in operator.get(f"{PROVIDERS}add/").text
    assert "api_version" in operator.get(f"{PROVIDERS}add/?type=azure-openai").text
    assert operator.get(f"{PROVIDERS}add/?type=unheard-of").status_code == 404
    add, form = f"{PROVIDERS}add/?type=workers-ai", {"name": "edge", "api_token": "secret-1", "base_url": URL}

    assert "required" in complaints(operator.post(add, form))
    operator.post(add, form | {"account_id": "acme"})

    row = Provider.objects.get()
    assert (row.entry.config.account_id, row.entry.config.api_token) == ("acme", "secret-1")
    assert "secret-1" not in str(row.sealed) + operator.get(page_of(PROVIDERS, Provider)).text


def test_a_removed_driver_breaks_neither_the_pages_nor_other_entries(operator, configure, workspace, example_driver):
    configure(providers={"edge": {"type": "workers-ai", "config": {"accountId": "acme", "apiToken": "secret-1"}}})
    shutil.rmtree(example_driver)

    page = operator.get(page_of(PROVIDERS, Provider), follow=True)
    configure(providers={"main": MAIN})

    assert "no working driver" in page.text
    assert set(workspace_config(workspace.pk).providers) == {"edge", "main"}


def test_secrets_are_absent_from_pages_and_kept_when_left_alone(plain_admin, configure, workspace):
    configure(providers={"main": MAIN})
    before = workspace_config(workspace.pk)

    assert plain_admin.post(page_of(PROVIDERS, Provider), UNTOUCHED).status_code == 302

    assert workspace_config(workspace.pk).model_dump() == before.model_dump()
    for page in (page_of(PROVIDERS, Provider), PROVIDERS):
        assert "secret-" not in plain_admin.get(page).text


def test_a_secret_can_be_replaced_or_removed(operator, configure):
    configure(providers={"main": MAIN})

    operator.post(page_of(PROVIDERS, Provider), {**UNTOUCHED, "api_key": "", "headers": "X-Team: a: b\r\n\r\nX-New:c"})

    settings = Provider.objects.get().entry.config
    assert (settings.api_key, settings.headers) == (None, {"X-Team": "a: b", "X-New": "c"})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"api_key": f"{MASK}more"}, "enter it again"),
        ({"headers": f"X-Renamed: {MASK}"}, "enter it again"),
        ({"headers": "no colon"}, "NAME: VALUE"),
        ({"base_url": "models.example.com"}, "Must start with http"),
        ({"base_url": "http://127.0.0.1:10"}, "enter its secrets again"),
        ({"base_url": ""}, "enter its secrets again"),
        ({"api_key": "${FLOWYARD_SECRET_KEY}"}, "operator"),
        ({"general_model": "${FLOWYARD_SECRET_KEY}"}, "operator"),
    ],
)
def test_what_an_admin_may_not_save_is_explained(plain_admin, configure, change, complaint):
    configure(providers={"main": MAIN})

    assert complaint in complaints(plain_admin.post(page_of(PROVIDERS, Provider), UNTOUCHED | change))
    assert Provider.objects.get().entry.config.api_key == "secret-1"


def test_a_roles_form_holds_all_that_a_file_can_set(operator, configure):
    options = {"model": "small", "temperature": 0, "maxTokens": 9, "reasoningEffort": "low", "replyFormat": "prompt"}
    options |= {"retries": 0, "extraBody": {"top_k": 3}, "price": {"input": 0, "output": 2}}
    configure(providers={"main": MAIN}, models={"general": {"provider": "main", "config": options}})
    before = ModelRole.objects.get().entry.model_dump()
    form = operator.get(page_of(ROLES, ModelRole)).context["adminform"].form

    shown = {field.name: field.value() for field in form if field.value() is not None}
    assert operator.post(page_of(ROLES, ModelRole), shown).status_code == 302

    assert ModelRole.objects.get().entry.model_dump() == before
    assert "required" in complaints(operator.post(page_of(ROLES, ModelRole), shown | {"price_output": ""}))
