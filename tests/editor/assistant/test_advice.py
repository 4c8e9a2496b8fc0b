"""The real model client, against a scripted server."""

from uuid import uuid4

import pytest

from editor.assistant import services
from editor.assistant.consultation import MOST_MODEL_CALLS, MOST_PATCHES
from editor.audit.models import AuditEntry
from editor.connections.services import apply_config
from editor.runs.models import Run
from providers.config.entries import Config
from tests.support.documents import create, document, edit, put, refusal
from tests.support.model_server import Call, HttpError, ModelServer, call

pytestmark = pytest.mark.django_db(transaction=True)

KEY = "a-secret-key-for-tests"
PAY = {"id": "pay", "type": "tool-call", "input": {"tool": "shop/refund_order", "arguments": {"order": "A-1"}}}
PERMIT = put("/permissions", {"tools": [{"tool": "shop/refund_order"}]})
ADD_PAY = [put("/nodes/-", PAY), put("/start", "pay"), put("/connections/-", {"from": "pay", "to": "note"})]


def propose(*patch, summary="Pays first."):
    return call("propose_patch", summary=summary, patch=list(patch))


def told(model, request=-1):
    return model.requests[request]["messages"][-1]["content"]


@pytest.fixture
def draft(api):
    own = {"layout": {"note": [0, 0], "done": [300, 0]}, "pins": {"note": {"steps": [{"output": "pinned-data"}]}}}
    return create(api, document("flow", {"id": "note", "type": "set"}, **own))


@pytest.fixture
def model(workspace, draft):
    replies = []
    with ModelServer(lambda _: replies.pop(0)) as server:
        provider = {"type": "openai-compatible", "config": {"apiKey": KEY, "baseUrl": server.url}}
        roles = {"general": {"provider": "main", "config": {"model": "small"}}}
        apply_config(workspace.pk, Config.model_validate({"providers": {"main": provider}, "models": roles}))
        server.replies = replies
        yield server


@pytest.fixture
def ask(api, model):
    def ask(*replies, message="Refund the order first", **more):
        model.replies[:] = replies
        return api.post("/workflows/flow/assistant", {"message": message, **more})

    return ask


def test_a_mistake_is_repaired_against_the_checker_and_nothing_is_saved_until_the_patch_is_sent(
    api, shop, draft, model, ask
):
    advice = ask(propose(*ADD_PAY), propose(PERMIT, summary="Pays, then notes.")).json()

    proposal = advice["proposal"]
    assert "tool-not-permitted" in told(model)
    assert (advice["reply"], advice["usage"]["inputTokens"]) == ("Pays, then notes.", 20)
    assert (proposal["rounds"], proposal["problems"], proposal["permits"]) == (2, [], ["shop/refund_order"])
    assert [(node["id"], node["change"]) for node in proposal["difference"]["nodes"]] == [("pay", "added")]
    assert api.get("/workflows/flow/draft").json() == draft
    assert not Run.objects.exists()
    assert AuditEntry.objects.get(action="assistant.asked").details["outputTokens"] == 10

    acceptance = {"revision": proposal["revision"], "patch": proposal["patch"]}
    assert api.patch("/workflows/flow/draft", acceptance).json()["document"] == proposal["after"]
    assert refusal(api.patch("/workflows/flow/draft", acceptance)) == (409, "stale-revision")


def test_the_model_sees_the_language_the_closest_tools_and_the_draft_but_no_pin_or_key(api, shop, model, ask):
    create(api, document("refund-desk", title="Refund desk"))
    history = [{"role": "assistant", "text": "Cut off"}, {"role": "user", "text": "Hello"}]

    advice = ask(
        [call("find_tools", query="stock"), call("read_guide", page="nodes")], "Which?", history=history
    ).json()

    system, *said, tools, reference = (message["content"] for message in model.requests[-1]["messages"])
    for expected in ("## Routes and scopes", "Pays an order back.", "workflow/refund-desk", '"id": "note"'):
        assert expected in system
    for unexpected in ("pinned-data", KEY, "refund_everything", "checkStock"):
        assert unexpected not in system
    assert said[:2] == ["Hello", "Refund the order first"]
    assert "sold_out" in tools
    assert "maxIterations" in reference
    assert (advice["reply"], advice["proposal"]) == ("Which?", None)


def test_repairs_are_bounded_and_what_remains_wrong_is_shown(shop, model, ask):
    invented = propose(put("/permissions", {"tools": [{"tool": "shop/refund_ordr"}]}))

    proposal = ask(*[invented] * 9).json()["proposal"]

    assert len(model.requests) == proposal["rounds"] == MOST_PATCHES
    assert "shop/refund_order" in told(model)
    assert [problem["code"] for problem in proposal["problems"]] == ["unknown-tool"]


def test_a_model_that_only_looks_things_up_is_stopped(model, ask):
    assert refusal(ask(*[call("find_tools", query="x")] * 20)) == (424, "model")
    assert len(model.requests) == MOST_MODEL_CALLS


def test_a_call_that_cannot_be_served_goes_back_to_the_model_and_changes_nothing(model, ask):
    half = propose(put("/title", "Half"), {"op": "remove", "path": "/nodes/nobody"})
    mistakes = [[Call("propose_patch", "{not json"), call("shop/refund_order")], half, propose(put("/name", "other"))]

    proposal = ask(*mistakes, propose(put("/description", "Whole"))).json()["proposal"]

    assert proposal["patch"] == [put("/description", "Whole")]
    assert "no such function" in told(model, 1)
    assert "patch[1] cannot be applied" in told(model, 2)
    assert "must stay a workflow" in told(model, 3)


def test_nodes_can_be_named_by_id_and_only_a_removed_node_loses_its_place_and_pin(ask):
    rewire = [put("/start", "done"), put("/connections", []), put("/layout", {"done": [9, 9]})]
    patch = propose({"op": "remove", "path": "/nodes/note"}, put("/nodes/done/label", "Fin"), *rewire)

    after = ask(patch).json()["proposal"]["after"]

    assert after["nodes"] == [{"id": "done", "type": "end", "label": "Fin"}]
    assert (after["layout"], after["pins"]) == ({"done": [300, 0]}, {})


def test_a_refined_proposal_holds_both_changes(ask):
    first = ask(propose(put("/title", "One"))).json()["proposal"]

    second = ask(propose(put("/description", "Two")), startFrom=first["after"]).json()["proposal"]

    assert second["patch"] == [put("/title", "One"), put("/description", "Two")]


def test_a_failure_of_the_model_is_told_without_its_key_and_keeps_what_was_proposed(shop, ask):
    failure = HttpError(400, f"no credit for {KEY}")

    refused, broken_off = ask(failure), ask(propose(*ADD_PAY), failure).json()

    assert refusal(refused) == (424, "model")
    assert "no credit" in refused.json()["detail"]
    assert KEY not in refused.json()["detail"] + broken_off["reply"]
    assert "The repair broke off" in broken_off["reply"]
    assert broken_off["proposal"]["problems"][0]["code"] == "tool-not-permitted"


def test_what_is_refused_before_a_model_is_paid(api, api_as, outsider, model, ask, monkeypatch):
    question = ("/workflows/flow/assistant", {"message": "Hello"})
    assert refusal(api_as("approver").post(*question)) == (403, "forbidden")
    assert refusal(outsider.post(*question)) == (404, "not-found")
    create(outsider, document("flow"))
    assert refusal(outsider.post(*question)) == (409, "no-model")
    create(api, {"name": "practice", "kind": "playbook", "steps": []})
    assert refusal(api.post("/workflows/practice/assistant", question[1])) == (409, "is-playbook")
    assert ask(message="  ").status_code == 422
    assert refusal(ask(run=str(uuid4()))) == (404, "not-found")
    assert refusal(ask(startFrom={"name": "other"})) == (422, "name-fixed")
    monkeypatch.setattr(services, "MESSAGES_A_MINUTE", 0)
    assert refusal(ask()) == (429, "rate-limited")
    edit(api, "flow", put("/description", "long " * 50_000))
    assert refusal(ask()) == (422, "too-large")
    assert model.requests == []
