import asyncio
from base64 import b64encode
from itertools import count

import pytest

from tests.providers.helpers import SECRET, caller, failure, output_of
from tests.support.web_server import HANG_UP, Page, free_port, redirect

FIELDS = {"type": "object", "properties": {"name": {}, "tags": {}, "meta": {}}}


def parameter(place, name="v", **fields):
    return [{"name": name, "in": place, **fields}]


def body(media_type, schema=FIELDS):
    return {"content": {media_type: {"schema": schema}}}


@pytest.mark.parametrize(
    ("place", "how", "value", "path"),
    [
        ("path", {}, "a/b?c#d é", "/things/a%2Fb%3Fc%23d%20%C3%A9"),
        ("path", {}, [1, 2], "/things/1,2"),
        ("path", {"style": "label", "explode": True}, [1, 2], "/things/.1.2"),
        ("path", {"style": "matrix"}, [1, 2], "/things/;v=1,2"),
        ("query", {}, ["a&b=c", True], "/things?v=a%26b%3Dc&v=true"),
        ("query", {}, {"x": 1, "y": None}, "/things?x=1"),
        ("query", {}, None, "/things"),
        ("query", {"explode": False}, ["a,b", 0], "/things?v=a%2Cb,0"),
        ("query", {"style": "pipeDelimited"}, [1, 2], "/things?v=1%7C2"),
        ("query", {"style": "deepObject"}, {"x": {"y": 1}}, "/things?v%5Bx%5D%5By%5D=1"),
        ("query", {"content": {"application/json": {}}}, [1], "/things?v=%5B1%5D"),
    ],
)
async def test_a_parameter_is_written_in_its_style(shop, place, how, value, path):
    shop.offer(path="/things/{v}" if place == "path" else "/things", parameters=parameter(place, **how))

    await output_of(shop.tools(), "shop/act", v=value)

    assert shop.last.path == f"/v1{path}"


@pytest.mark.parametrize(
    ("place", "value"), [("path", ".."), ("path", ""), ("path", "a/../b"), ("header", "a\r\nb: c")]
)
async def test_a_value_that_would_leave_its_place_is_not_sent(shop, place, value):
    shop.offer("delete", "/things/{v}" if place == "path" else "/things", parameters=parameter(place))

    error = await failure(output_of(shop.tools(), "shop/act", v=value))

    assert (error.in_doubt, shop.site.requests) == (False, [])


@pytest.mark.parametrize(
    ("declared", "arguments", "sent"),
    [
        (body("application/json"), {"name": "é", "tags": None}, b'{"name": "\\u00e9", "tags": null}'),
        (body("application/json", {"type": "array"}), {"body": [1]}, b"[1]"),
        (
            body("application/x-www-form-urlencoded"),
            {"tags": [1, 2], "meta": {"a": "b c"}},
            b"tags=1&tags=2&meta%5Ba%5D=b+c",
        ),
        (body("multipart/form-data"), {"name": "text"}, b'name="name"\r\n\r\ntext'),
        (body("text/csv"), {"body": "a,b"}, b"a,b"),
    ],
)
async def test_a_body_is_sent_as_its_type_with_the_idempotency_key(shop, declared, arguments, sent):
    await shop.offer("post", requestBody=declared).tools().call("shop/act", arguments, caller("key-1"))

    assert sent in shop.last.body
    assert shop.last.headers["Content-Type"].startswith(*declared["content"])
    assert shop.last.headers["Idempotency-Key"] == "key-1"


async def test_a_body_whose_field_is_named_like_a_parameter_is_one_argument(shop):
    shop.offer("put", "/things/{name}", requestBody=body("application/json"))

    await output_of(shop.tools(), "shop/act", name="old", body={"name": "new"})

    assert (shop.last.path, shop.last.json) == ("/v1/things/old", {"name": "new"})


@pytest.mark.parametrize(
    ("place", "fields", "sent"),
    [
        ("header", {"apiKey": SECRET}, f"Key: {SECRET}"),
        ("query", {"apiKey": SECRET}, f"/v1/things?Key={SECRET}"),
        ("cookie", {"apiKey": SECRET}, f"Cookie: Key={SECRET}"),
        ("header", {"authToken": SECRET}, f"Authorization: Bearer {SECRET}"),
        ("header", {"username": "u", "password": SECRET}, b64encode(f"u:{SECRET}".encode()).decode()),
    ],
)
async def test_a_credential_goes_where_the_document_says_and_never_comes_back(shop, place, fields, sent):
    shop.offer(components={"securitySchemes": {"key": {"type": "apiKey", "in": place, "name": "Key"}}})
    shop.answer = lambda request: Page(f"{request.path} {request.headers}")

    output = await output_of(shop.tools(**fields), "shop/act")

    assert sent in f"{shop.last.path} {shop.last.headers}"
    assert sent not in output
    assert "[redacted]" in output


async def test_headers_from_the_run_are_no_arguments_and_no_cookie_passes_between_runs(shop):
    shop.offer(parameters=parameter("header", "x-user"))
    shop.answer = lambda request: Page(request.headers["X-User"], headers={"Set-Cookie": "session=first"})
    tools = shop.tools(contextHeaders={"X-User": "user"})

    outputs = [(await tools.call("shop/act", {"x-user": "boss"}, caller(user=user))).output for user in ("ann", "bo")]

    assert (outputs, shop.last.headers["Cookie"]) == (["ann", "bo"], None)
    assert (await tools.describe("shop/act")).input_schema["properties"] == {}


async def test_a_client_token_is_shared_until_it_is_turned_away(shop, serve):
    numbers = count(1)
    issuer = serve(lambda request: Page({"access_token": f"access-token-{next(numbers)}", "expires_in": "600"}))
    tools = shop.offer("post").tools(oauth={"clientId": "id", "clientSecret": SECRET, "tokenUrl": issuer.url})

    await asyncio.gather(*(output_of(tools, "shop/act") for _ in range(5)))
    assert len(issuer.requests) == 1

    shop.answer = lambda request: Page(sent := request.headers["Authorization"], 401 if sent.endswith("1") else 200)
    assert await output_of(tools, "shop/act") == "Bearer [redacted]"
    assert shop.last.headers["Authorization"] == "Bearer access-token-2"


@pytest.mark.parametrize(
    ("answer", "in_doubt"),
    [(Page(b"No", 422), False), (Page(status=500), False), (Page(status=504), True), (HANG_UP, True)],
)
async def test_a_write_is_sent_once_and_is_in_doubt_only_if_its_answer_was_lost(shop, answer, in_doubt):
    shop.answer = lambda request: answer

    error = await failure(output_of(shop.offer("post").tools(), "shop/act"))

    assert (error.code, error.in_doubt, len(shop.site.requests)) == ("tool", in_doubt, 1)


async def test_a_redirect_to_another_server_is_not_followed(shop, serve):
    elsewhere = serve(lambda request: Page())
    shop.answer = lambda request: redirect(elsewhere.url, 307)

    assert "another server" in (await failure(output_of(shop.offer("post").tools(), "shop/act"))).message
    assert elsewhere.requests == []


async def test_an_api_that_is_down_is_found_by_a_probe_and_leaves_no_doubt(shop):
    down = {"baseUrl": f"http://127.0.0.1:{free_port()}"}
    await shop.offer("post").connect().probe("shop")

    assert "nothing is listening" in (await failure(shop.connect(**down).probe("shop"))).message
    assert not (await failure(output_of(shop.tools(**down), "shop/act"))).in_doubt
