from collections import Counter

import pytest
from django.test import Client

from editor.accounts.models import Token
from editor.rest.paging import paginate
from editor.rest.shapes import In, Out
from editor.workflows.services import add_workflow
from tests.support.documents import document, refusal


def post_bytes(api, body):
    return api.client.post("/api/v1/workflows", body, content_type="application/json")


def test_an_oversized_body_is_413(api, settings):
    assert refusal(post_bytes(api, b" " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1))) == (413, "too-large")


@pytest.mark.parametrize("body", [b"{", b"\xff", b'{"source": NaN}', b'{"source": "\\ud800"}', b"[" * 100_000])
def test_a_body_that_is_not_json_is_400(api, body):
    assert refusal(post_bytes(api, body)) == (400, "bad-request")


def test_a_body_may_begin_with_a_byte_order_mark(api):
    assert post_bytes(api, '{"source": "name: one"}'.encode("utf-8-sig")).status_code == 201


def test_a_misspelt_field_is_named(api):
    response = api.post("/workflows", {"sauce": "name: one"})

    assert refusal(response) == (422, "invalid-request")
    assert {error["field"] for error in response.json()["errors"]} == {"source", "sauce"}


def test_unknown_addresses_and_methods_get_problem_documents(api):
    assert refusal(api.get("/nothing")) == (404, "not-found")
    assert refusal(api.delete("/me")) == (405, "method-not-allowed")


def test_a_bug_is_logged_and_tells_the_caller_nothing(api, monkeypatch, caplog):
    monkeypatch.setattr("editor.accounts.api.model_roles", lambda _: {}["private detail"])
    api.client.raise_request_exception = False

    response = api.get("/me")

    assert refusal(response) == (500, "internal")
    assert "private detail" in caplog.text
    assert "private detail" not in response.text


def test_an_unlisted_host_is_told_which_setting_to_change(db):
    response = Client().get("/accounts/login/", headers={"Host": "elsewhere.example.com"})
    assert (response.status_code, "FLOWYARD_ALLOWED_HOSTS" in response.text) == (400, True)


def test_the_openapi_document_uses_the_names_on_the_wire(api):
    described = api.get("/openapi.json").json()

    assert "/api/v1/workflows/{name}/draft" in described["paths"]
    assert "approvedGrants" in described["components"]["schemas"]["DeploymentOut"]["properties"]


def test_lists_come_fifty_at_a_time(api, workspace):
    names = [f"flow-{number:03}" for number in range(70)]
    for name in names:
        add_workflow(workspace.pk, document(name))

    first = api.get("/workflows").json()
    second = api.get(f"/workflows?cursor={first['next']}").json()

    assert (len(first["items"]), second["next"]) == (50, None)
    assert [item["name"] for item in first["items"] + second["items"]] == names


def test_rows_that_tie_on_the_first_key_are_neither_lost_nor_repeated(api):
    first = Token.objects.get()
    Token.objects.bulk_create(
        Token(workspace=first.workspace, membership=first.membership, digest=str(number)) for number in range(80)
    )
    Token.objects.update(created_at=first.created_at)

    def page(cursor):
        return paginate(Token.objects.all(), cursor, order=["-created_at", "-id"], show=lambda token: token.pk)

    assert page(None).items + page(page(None).next).items == [token.pk for token in Token.objects.order_by("-id")]


@pytest.mark.parametrize("cursor", ["!", "e30", "WyJhIiwiYiJd", "é"])
def test_a_made_up_cursor_is_refused(api, cursor):
    assert refusal(api.get(f"/workflows?cursor={cursor}")) == (422, "invalid-cursor")


def test_no_two_shapes_share_a_name_which_openapi_would_describe_as_one(api):
    api.get("/openapi.json")

    def shapes_below(base):
        return {shape for child in base.__subclasses__() for shape in (child, *shapes_below(child))}

    names = Counter(shape.__name__ for shape in shapes_below(In) | shapes_below(Out) if "[" not in shape.__name__)
    assert [name for name, count in names.items() if count > 1] == []
