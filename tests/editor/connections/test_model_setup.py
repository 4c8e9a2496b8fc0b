import pytest

from editor.connections.models import ModelRole, Provider
from tests.support.model_server import HttpError, ModelServer

KEY = "secret-key-1"


def proposal(url, key=KEY, **more):
    return {"type": "openai-compatible", "config": {"baseUrl": url, "apiKey": key}, **more}


def test_provider_types_come_with_their_schemas(api):
    types = {each["type"]: each for each in api.get("/provider-types").json()["items"]}

    assert set(types) == {"openai", "openai-compatible", "azure-openai", "anthropic", "google"}
    assert types["anthropic"]["configSchema"]["properties"]["apiKey"]["writeOnly"]


def test_a_model_is_stored_only_once_it_has_answered(api):
    with ModelServer([HttpError(429, f"insufficient_quota for {KEY}"), "OK"], key=KEY) as server:
        assert api.post("/model-setup/models", proposal(server.url, "wrong")).json()["problem"] == "key"
        assert api.post("/model-setup/models", proposal(server.url)).json()["models"] == ["large", "small"]
        refused = api.post("/model-setup", proposal(server.url, model="small")).json()
        assert (refused["problem"], KEY in refused["message"], Provider.objects.exists()) == ("quota", False, False)

        assert api.post("/model-setup", proposal(server.url, model=" small ")).json()["problem"] is None
        assert api.post("/model-setup", proposal(server.url, model="large")).status_code == 409

    assert ModelRole.objects.get(name="general").entry.config.model == "small"
    assert KEY not in str(Provider.objects.get().sealed)
    assert api.get("/me").json()["hasModel"]


def test_a_provider_of_the_same_name_is_left_alone(api, configure):
    configure(providers={"openai-compatible": {"config": {"baseUrl": "http://127.0.0.1:9"}}})

    with ModelServer(["OK"]) as server:
        api.post("/model-setup", proposal(server.url, model="small"))

    assert ModelRole.objects.get().entry.provider == "openai-compatible-2"


@pytest.mark.parametrize("path", ["/model-setup", "/model-setup/models"])
def test_only_an_admin_in_person_may_try_and_only_the_operator_with_references(api, api_as, path):
    more = {"model": "small"} if path == "/model-setup" else {}
    with ModelServer([]) as server:
        assert api_as("deployer").post(path, proposal(server.url, **more)).status_code == 403
        assert api_as("admin", is_agent=True).post(path, proposal(server.url, **more)).status_code == 403
        assert api_as("admin").post(path, proposal(server.url, "${HOME}", **more)).status_code == 403
        assert "config.baseUrl: must start with http" in api.post(path, proposal("nowhere", **more)).json()["detail"]
        assert api.post(path, proposal(server.url, **more) | {"type": "unheard-of"}).status_code == 422

    assert server.requests == []
