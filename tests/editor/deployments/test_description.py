import jsonschema_rs

from tests.support.documents import document, publish

ORDER = {
    "type": "object",
    "required": ["lines"],
    "properties": {"lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}}, "default": {"$ref": "#/$defs/Line"}},
    "$defs": {"Line": {"type": "object", "required": ["sku"]}},
}


def test_a_deployments_own_document_is_typed_by_its_schemas(api):
    publish(api, document("order", inputSchema=ORDER, outcomes=["placed"]))
    api.put("/deployments/live", {"workflow": "order"})

    described = api.get("/deployments/live/openapi.json").json()

    start = described["paths"]["/api/v1/deployments/live/runs"]["post"]
    body = start["requestBody"]["content"]["application/json"]["schema"]
    accepts = jsonschema_rs.validator_for(body | {"components": described["components"]}).is_valid
    assert accepts({"input": {"lines": [{"sku": "A"}], "default": {"sku": "B"}}})
    assert not any(map(accepts, [{}, {"input": {"lines": [{}]}}, {"input": {"lines": [], "default": {}}}]))
    assert described["components"]["schemas"]["RunOut"]["properties"]["outcome"] == {"enum": ["placed", None]}
    assert {each["name"] for each in start["parameters"]} == {"wait", "Idempotency-Key"}


def test_the_api_can_be_browsed_after_signing_in_and_loads_nothing_from_elsewhere(operator, client):
    page = operator.get("/api/v1/docs?deployment=</script>")

    assert (page.status_code, client.get("/api/v1/docs").status_code) == (200, 302)
    assert "https://" not in page.text
    assert "/deployments/%3C%2Fscript%3E/openapi.json" in page.text
