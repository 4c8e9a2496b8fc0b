from uuid import uuid4

from editor.runs.models import Mail
from tests.support.documents import refusal

APPROVE = {"decision": "approve"}
AMOUNT = {"tool": "shop/refund", "arguments": {"amount": 5}, "schema": {"properties": {"amount": {"maximum": 10}}}}


def test_the_second_person_is_told_who_answered_and_how(api, ask, person):
    request = ask()
    person("ann").post(f"{request}/answer", {"decision": "decline"})

    late = api.post(f"{request}/answer", APPROVE)

    assert refusal(late) == (409, "already-answered")
    assert late.json()["detail"] == "ann has already answered this request and declined it."
    assert (late.json()["by"], late.json()["decision"], Mail.objects.count()) == ("ann", "decline", 1)


def test_opening_a_link_decides_nothing(api, ask, operator):
    request = ask()

    assert operator.get(f"{request}?decision=approve").status_code == 200
    assert operator.get(f"/api/v1{request}/answer?decision=approve").status_code == 405
    assert api.get(request).json()["status"] == "open"


def test_bulk_answers_stand_or_fall_one_by_one(api, ask):
    requests = [ask(), ask(assignees=["ann"]), ask(excludeInvoker=True), ask(kind="input", schema={}), ask(quorum=2)]
    ids = [request.rpartition("/")[2] for request in requests]

    reply = api.post("/inbox/answers", {"answers": [{"id": each} | APPROVE for each in [*ids, ids[0], str(uuid4())]]})

    results = reply.json()["results"]
    assert [each["code"] or each["request"]["status"] for each in results] == [
        *("answered", "not-assigned", "invoker-excluded", "invalid-answer", "open", "already-answered", "not-found")
    ]
    assert Mail.objects.count() == 1
    assert refusal(api.post("/inbox/answers", {"answers": [{"id": ids[0]} | APPROVE] * 101}))[0] == 422


def test_nobody_approves_an_edit_that_they_have_not_seen(api, ask, person):
    request, ann = ask(quorum=2, **AMOUNT), person("ann")
    seen = api.get(request).json()["revision"]
    ann.post(f"{request}/answer", APPROVE | {"arguments": {"amount": 9}, "revision": seen})

    stale = api.post(f"{request}/answer", APPROVE | {"revision": seen})
    fresh = api.post(f"{request}/answer", APPROVE | {"revision": stale.json()["revision"]}).json()

    assert refusal(stale) == (409, "arguments-changed")
    assert (fresh["approvals"], fresh["answer"]["arguments"]) == (["ann", "operator"], {"amount": 9})


def test_one_person_counts_once_towards_a_quorum(api, ask):
    request = ask(quorum=2)

    replies = [api.post(f"{request}/answer", APPROVE).json() for _ in range(2)]

    assert [(each["status"], each["approvals"]) for each in replies] == [("open", ["operator"])] * 2


def test_edits_are_validated_and_an_http_call_takes_none(api, ask):
    original = [{"method": "POST", "url": "https://example.com/pay", "output": {"status": 201}, "at": "2027-01-01"}]
    call = ask(kind="consent", **AMOUNT)
    http = ask(kind="consent", tool="POST https://example.com/pay", arguments={"body": 1}, original=original)

    for request in (call, http):
        assert refusal(api.post(f"{request}/answer", APPROVE | {"arguments": {"amount": 11}})) == (
            422,
            "invalid-answer",
        )
    assert api.get(http).json().items() >= {"editable": False, "original": original, "status": "open"}.items()


def test_once_a_cancel_is_accepted_nothing_is_approved(api, ask, run):
    approval, doubt = ask(), ask(kind="in-doubt")
    api.post(f"/runs/{run.id}/cancel")

    assert refusal(api.post(f"{approval}/answer", APPROVE)) == (409, "withdrawn")
    assert refusal(api.post(f"{doubt}/answer", {"decision": "retry"})) == (409, "run-ended")
    assert api.post(f"{doubt}/answer", {"decision": "done"}).status_code == 200


def reassign(api, request, *names):
    return api.post(f"{request}/reassign", {"assignees": names})


def test_an_assignee_hands_a_request_on_and_it_can_be_handed_back(ask, person):
    ann, bob, request = person("ann"), person("bob", "approver", "finance"), ask(assignees=["ann"])
    assert refusal(reassign(bob, request, "bob")) == (403, "not-assigned")

    assert reassign(ann, request, "finance").json()["assignees"] == ["finance"]
    assert refusal(ann.post(f"{request}/answer", APPROVE)) == (403, "not-assigned")
    assert bob.get("/inbox/counts").json()["mine"] == 1
    assert reassign(bob, request).json()["assignees"] == ["ann"]


def test_reassigning_never_widens_a_toolsets_approvers(api, ask, person):
    ann, bob = person("ann", "approver", "finance", "staff"), person("bob", "approver", "staff")
    request = ask(kind="consent", assignees=["finance"], **AMOUNT)

    for name in ("bob", "operator"):
        assert refusal(reassign(api, request, "ann", name)) == (422, "cannot-answer")
    assert {each["name"] for each in api.get(f"{request}/candidates").json()["items"]} == {
        *("ann", "finance", "staff", "approver")
    }
    assert reassign(api, request, "staff").status_code == 200
    assert refusal(bob.post(f"{request}/answer", APPROVE)) == (403, "not-assigned")
    assert ann.post(f"{request}/answer", APPROVE).status_code == 200


def test_reassigning_never_lets_the_invoker_in(api, ask, person):
    ann, request = person("ann", "admin"), ask(excludeInvoker=True)

    assert refusal(reassign(api, request, "ann")) == (403, "invoker-excluded")
    assert refusal(reassign(ann, request, "operator")) == (422, "cannot-answer")
    assert reassign(ann, request, "admin").status_code == 200
    assert refusal(api.post(f"{request}/answer", APPROVE)) == (403, "invoker-excluded")


def test_a_quorum_is_reassigned_only_by_an_admin_and_to_enough_people(api, ask, person):
    ann, request = person("ann"), ask(quorum=2)
    person("vic", "viewer")

    assert refusal(reassign(ann, request, "ann", "operator")) == (403, "forbidden")
    assert refusal(reassign(api, request, "ann")) == refusal(reassign(api, request, "vic")) == (422, "cannot-answer")
    assert refusal(reassign(api, request, "anne")) == (422, "unknown-name")
    assert reassign(api, request, "ann", "operator").status_code == 200


def test_agents_and_viewers_neither_comment_nor_reassign(ask, api_as):
    request = ask()

    for api, code in ((api_as("admin", is_agent=True), "agent-token"), (api_as("viewer"), "forbidden")):
        replies = [
            api.post(f"{request}/comments", {"text": "x"}),
            reassign(api, request),
            api.post(f"{request}/remind"),
        ]
        assert set(map(refusal, replies)) == {(403, code)}
