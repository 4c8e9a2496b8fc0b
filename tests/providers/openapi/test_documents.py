import json

import pytest

from runtime.language.schemas import Schema
from tests.providers.helpers import failure, output_of
from tests.support.large_api import large_api
from tests.support.web_server import Page

YAML = """\
openapi: 3.1.0
info: {title: Café, version: 2024-01-01}
paths:
  /tables/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: Look at a table
      parameters: [{name: country, in: query, schema: {enum: [no, 12:30]}}]
      responses:
        200: {description: It, content: {application/json: {schema: {properties: {seats: {type: [integer, "null"]}}}}}}
components:
  parameters:
    Id: {name: id, in: path, schema: {type: integer}}
"""


def body(schema):
    return {"required": True, "content": {"application/json": {"schema": schema}}}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


@pytest.mark.parametrize(
    "saved", [YAML.encode(), YAML.replace("\n", "\r\n\r\n").encode("utf-8-sig"), YAML.encode("utf-16")]
)
async def test_yaml_as_people_save_it_gives_the_same_tool(shop, saved):
    shop.file.write_bytes(saved)

    (tool,) = await shop.connect().list_tools("shop")

    assert (tool.name, tool.description) == ("shop/get_tables_id", "Look at a table")
    assert tool.input_schema["properties"] == {"id": {"type": "integer"}, "country": {"enum": ["no", "12:30"]}}
    assert tool.output_schema == {"properties": {"seats": {"type": ["integer", "null"]}}}
    assert (tool.policy, tool.effect, tool.suggested_effect) == ("ask", "write", "read")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('{"swagger": "2.0"}', "version 2.0"),
        ("<html>Swagger UI</html>", 'no "openapi" field'),
        ("openapi: 3.0.0\npaths: [\n", "line 3"),
        ("openapi: 3.0.0\npaths: {}\npaths: {}", "line 3"),
        ("openapi: 3.0.0\npaths: {/a: {$ref: other.yaml}}", "Bundle it"),
        ("openapi: 3.0.0\npaths: {/a: {$ref: '#/paths/~1a'}}", "circle"),
        ("openapi: 3.0.0\npaths: {/a: {get: {parameters: [{name: x}]}}}", "at GET /a"),
        ("openapi: 3.0.0\npaths: [1]", "does not follow OpenAPI 3"),
    ],
)
async def test_a_bad_document_is_explained(shop, text, told):
    shop.file.write_text(text)

    assert told in (await failure(shop.connect().list_tools("shop"))).message


async def test_names_that_clash_go_to_neither_operation(shop):
    shop.write(
        {
            "/a": {"get": {"operationId": "list"}, "put": {"operationId": "a/b c"}},
            "/b": {"get": {"operationId": "list"}},
        }
    )

    assert [tool.name for tool in await shop.connect().list_tools("shop")] == ["shop/get_a", "shop/a_b_c", "shop/get_b"]


@pytest.mark.parametrize(
    ("arguments", "fits"),
    [
        ({"name": "a"}, True),
        ({"name": "a", "size": None, "parent": {"name": "b", "parent": None}, "odd": "x", "either": {}}, True),
        ({}, False),
        ({"name": "a", "size": 0}, False),
        ({"name": "a", "parent": {"name": 1}}, False),
    ],
)
async def test_the_schemas_of_3_0_mean_the_same_as_json_schema(shop, arguments, fits):
    more = {
        "size": {"type": "integer", "nullable": True, "minimum": 0, "exclusiveMinimum": True},
        "parent": {"allOf": [ref("Thing")], "nullable": True},
        "odd": {"type": "file", "pattern": "(", "required": True},
        "either": {"oneOf": [{"type": "object"}, {"type": "object"}]},
    }
    base = {"required": ["id", "name"], "properties": {"id": {"readOnly": True}, "name": {"type": "string"}}}
    schemas = {"Base": base, "Thing": {"allOf": [ref("Base"), {"properties": more}]}}
    shop.offer("post", requestBody=body(ref("Thing")), components={"schemas": schemas})

    tool = await shop.tools().describe("shop/act")

    assert list(tool.input_schema["properties"]) == ["name", *more]
    assert (Schema(tool.input_schema).error(arguments) is None) == fits


async def test_a_document_at_a_url_may_name_only_its_own_server(shop, serve):
    elsewhere, servers = (
        serve(lambda request: Page()),
        [{"url": "/{version}", "variables": {"version": {"default": "v2"}}}],
    )
    shop.answer = lambda request: Page({"openapi": "3.1.0", "servers": servers, "paths": {"/a": {"get": {}}}})
    remote = {"spec": f"{shop.site.url}/openapi.json", "baseUrl": None, "authToken": "a-token"}

    await output_of(shop.tools(**remote), "shop/get_a")
    assert (shop.last.path, shop.last.headers["Authorization"]) == ("/v2/a", "Bearer a-token")

    servers[0] = {"url": elsewhere.url}
    assert "set baseUrl" in (await failure(output_of(shop.tools(**remote), "shop/get_a"))).message
    assert elsewhere.requests == []

    await output_of(shop.tools(**remote | {"baseUrl": elsewhere.url}), "shop/get_a")
    assert (shop.last.path, shop.last.headers["Authorization"]) == ("/openapi.json", None)


async def test_a_server_that_only_a_file_names_is_guarded(shop):
    shop.write({"/a": {"get": {}}}, servers=[{"url": shop.site.url}])

    assert "not a public address" in (await failure(output_of(shop.tools(baseUrl=None), "shop/get_a"))).message
    assert await output_of(shop.tools(["127.0.0.1/32"], baseUrl=None), "shop/get_a") == {"ok": True}


async def test_each_tool_of_a_large_tangled_document_stays_small(shop):
    shop.file.write_text(json.dumps(large_api()))

    tools = await shop.connect().list_tools("shop")

    assert (len(tools), shop.file.stat().st_size > 4_000_000) == (800, True)
    assert max(len(json.dumps([tool.input_schema, tool.output_schema])) for tool in tools) < 80_000
    schema = Schema(tools[0].input_schema)
    assert schema.error({"link1": {"link7": {"link31": {"field0": "far away"}}}}) is None
    assert "link1.field0" in schema.error({"link1": {"field0": 1}})
