import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.accounts.authentication import actor_for_token
from editor.inbox import lookups
from editor.inbox.shapes import SearchIn
from editor.inbox.showing import show_request
from tests.support.documents import refusal


def titles(api, query=""):
    return [request["title"] for request in api.get(f"/inbox?{query}").json()["items"]]


def test_mine_is_exactly_what_waits_for_my_answer(api, ask, person):
    ann, vic = person("ann", "approver", "finance"), person("vic", "viewer")
    ask("anyone")
    ask("by name", assignees=["ann", "vic"])
    ask("by group", assignees=["finance"])
    ask("by role", assignees=["approver"])
    ask("a namesake", assignees=["Ann", "anna", "fin"])
    ask("not the invoker", excludeInvoker=True)
    ask("notice", kind="notice", assignees=["vic"])
    ann.post(f"{ask('half approved', quorum=2)}/answer", {"decision": "approve"})

    assert titles(ann, "view=mine") == ["anyone", "by name", "by group", "by role", "not the invoker"]
    assert titles(ann, "view=groups") == ["by group", "by role"]
    assert titles(api, "view=mine") == ["anyone", "half approved"]
    assert titles(vic, "view=mine") == ["notice"]
    assert ann.get("/inbox/counts").json() == {"mine": 5, "groups": 2, "all": 8}


def test_filters_and_search_narrow_the_list(api, ask):
    ask("Refund Zoë?", tool="shop/refund", arguments={"order": "A-17"}, due="2030-01-01T00:00:00.000Z")
    ask("Which day?", kind="input", details="100% sure\0", assignees=["finance"], schema={})
    both = ["Refund Zoë?", "Which day?"]
    expected = {
        "q=ZOE+a-17": both[:1],
        "q=shop/refund": both[:1],
        "q=100%25": both[1:],
        "q=%25+_": [],
        "q=%00refunds": both,
        "kind=input": both[1:],
        "assignee=finance": both[1:],
        "dueBefore=2031-01-01": both[:1],
        "dueBefore=2029-01-01T00:00Z": [],
        "workflow=refunds&deployment=live&order=newest": both[::-1],
        "workflow=other": [],
        "status=done": [],
    }

    assert {query: titles(api, query) for query in expected} == expected
    for query in ("workflow=%00", "view=theirs", "dueBefore=0001-01-01T00:00%2B05:00"):
        assert refusal(api.get(f"/inbox?{query}")) == (422, "invalid-request")


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_pages_hold_each_request_once(api, ask, order):
    ask(times=70)

    first = api.get(f"/inbox?order={order}").json()
    second = api.get(f"/inbox?order={order}&cursor={first['next']}").json()

    assert (len({each["id"] for each in first["items"] + second["items"]}), second["next"]) == (70, None)


def test_a_list_is_one_query(api, ask):
    ask(times=20, excludeInvoker=True, assignees=["admin"])
    actor = actor_for_token(api.token)

    with CaptureQueriesContext(connection) as queries:
        shown = [show_request(actor, each) for each in lookups.search_requests(actor, SearchIn(q="go"))[0]]

    assert (len(shown), len(queries)) == (20, 1)


def test_another_workspace_sees_and_changes_nothing(api, ask, outsider):
    request = ask()
    api.post(f"{request}/comments", {"text": "Ours"})

    assert titles(outsider) == outsider.get("/inbox/history").json()["items"] == []
    assert outsider.get("/inbox/counts").json()["all"] == 0
    replies = [outsider.get(request + path) for path in ("", "/background", "/candidates")]
    bodies = {"/comments": {"text": "x"}, "/reassign": {"assignees": []}, "/remind": None}
    replies += [outsider.post(request + path, body) for path, body in bodies.items()]
    assert set(map(refusal, replies)) == {(404, "not-found")}
