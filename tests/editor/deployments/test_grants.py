"""What a review shows, and when it asks again."""

import pytest

from tests.support.catalogue import REFUNDING, offer
from tests.support.documents import child, document, edit, publish, put, refusal, using

REFUND = "tool:shop/refund"
ALLOWED = {"policies": {"refund": "allow"}}
THINK = {"id": "think", "type": "agent-request", "input": "Which order?", "tools": []}


@pytest.fixture(autouse=True)
def shop(workspace):
    offer(workspace, "shop", entry=ALLOWED, refund=REFUNDING)


def paying(order, *before, name="refund", **permission):
    pay = {"id": "pay", "type": "tool-call", "input": {"tool": "shop/refund", "arguments": {"order": order}}}
    return document(name, *before, pay, permissions={"tools": [{"tool": "shop/refund", **permission}]})


def review(api, **target):
    return api.post("/deployments/live/review", {"workflow": "refund", **target}).json()


def asked(api):
    return {grant["grant"]: grant["needsApproval"] for grant in review(api)["grants"] if grant["needsApproval"]}


def deploy(api, **target):
    return api.put("/deployments/live", {"workflow": "refund", "approvedGrants": list(asked(api)), **target})


def next_version(api, data):
    edit(api, "refund", put("", data))
    assert api.post("/workflows/refund/versions").status_code == 201


def test_a_review_shows_policies_mail_and_unguarded_paths_and_changes_nothing(api):
    flow = paying({"expr": "nodes.think.output.reply"}, THINK)
    flow["permissions"]["tools"].append({"tool": "std/send_mail"})
    publish(api, flow)

    model, refund, mail = review(api)["grants"]

    assert (model["kind"], mail["kind"], mail["policy"]) == ("model", "mail", "ask")
    assert (refund["policy"], refund["effect"]) == ("allow", "write")
    assert refund["unguarded"] == [{"source": "model", "workflow": "refund", "path": ["think", "pay"]}]
    assert api.get("/deployments").json()["items"] == []


def test_model_data_that_reaches_a_childs_write_is_shown_on_that_tool(api):
    publish(api, paying({"expr": "input"}, name="inner"))
    publish(api, document("refund", THINK, child("inner") | {"input": {"expr": "nodes.think.output.reply"}}))

    refund = next(grant for grant in review(api)["grants"] if grant["grant"] == REFUND)

    assert {"source": "model", "workflow": "refund", "path": ["think", "call-inner"]} in refund["unguarded"]


def test_a_policy_that_loosens_between_review_and_approval_is_not_approved_unseen(api, workspace):
    offer(workspace, "shop", refund=REFUNDING)
    publish(api, paying("A-1"))
    seen = review(api)["digest"]

    offer(workspace, "shop", entry=ALLOWED, refund=REFUNDING)

    assert refusal(deploy(api, digest=seen)) == (409, "grants-changed")
    assert deploy(api, digest=review(api)["digest"]).status_code == 200


def test_a_version_that_drops_its_consent_asks_again(api):
    publish(api, paying("A-1", consent="ask"))
    deploy(api)

    next_version(api, paying("A-1"))

    assert asked(api) == {REFUND: "Its policy was ask, and is now allow."}
    assert refusal(deploy(api, approvedGrants=[])) == (409, "grants-not-approved")


def test_a_version_that_lets_a_model_steer_an_approved_write_asks_again(api):
    publish(api, paying({"expr": "input.order"}, THINK))
    deploy(api)

    next_version(api, paying({"expr": "nodes.think.output.reply"}, THINK))

    assert asked(api) == {REFUND: "Data from a model or a signal now reaches it unguarded."}


def test_a_version_that_needs_less_asks_nothing_and_gives_the_rest_up(api):
    publish(api, paying("A-1", THINK))
    deploy(api)

    next_version(api, paying("A-1", consent="ask"))

    assert (asked(api), review(api)["dropped"]) == ({}, ["model:general"])
    assert deploy(api).json()["approvedGrants"] == [REFUND]


@pytest.mark.parametrize(
    ("tool", "entry", "code", "fix"),
    [
        ("depot/refund", {}, "missing-binding", "bind it to a configured toolset"),
        ("shop/refund", {"enabled": False}, "disabled-toolset", "Enable it"),
        ("shop/refnud", {}, "missing-tool", 'Did you mean "refund"?'),
    ],
)
def test_what_is_missing_is_named_with_its_fix(api, workspace, tool, entry, code, fix):
    offer(workspace, "shop", entry=entry, refund=REFUNDING)
    publish(api, using("refund", tool))

    refused = deploy(api)

    assert refusal(refused) == (422, code)
    assert fix in refused.json()["problems"][0]["fix"]


def test_a_tool_that_is_not_required_may_be_missing(api):
    publish(api, document("refund", permissions={"tools": [{"tool": "depot/refund", "required": False}]}))

    [problem] = deploy(api).json()["problems"]

    assert (problem["code"], problem["severity"]) == ("missing-binding", "warning")


def test_a_bound_toolset_must_fit_the_schemas_that_were_published(api, workspace):
    offer(workspace, "staging", refund=REFUNDING | {"required": ["order"]})
    publish(api, paying("A-1"))

    refused = deploy(api, bindings={"shop": "staging"})

    assert refusal(refused) == (422, "tool-drift")
    assert "arguments.order is now required" in refused.json()["detail"]


@pytest.mark.django_db(transaction=True)
def test_drift_blocks_new_runs_until_the_tool_fits_again(api, workspace):
    publish(api, paying("A-1"))
    deploy(api)

    offer(workspace, "shop", entry=ALLOWED, refund={"type": "object", "properties": {}})
    assert refusal(api.post("/deployments/live/runs", {})) == (409, "blocked")
    assert api.get("/deployments").json()["items"][0]["blocked"]

    offer(
        workspace, "shop", entry=ALLOWED, refund={"type": "object", "properties": REFUNDING["properties"] | {"why": {}}}
    )
    [problem] = api.get("/deployments/live").json()["problems"]
    assert (problem["code"], problem["severity"]) == ("tool-drift", "warning")
    assert api.post("/deployments/live/runs", {}).status_code == 201


def test_a_rollback_restores_bindings_and_grants_without_asking_and_keeps_going_back(api, api_as, workspace):
    offer(workspace, "staging", refund=REFUNDING)
    publish(api, paying("A-1"))
    deploy(api, bindings={"shop": "staging"}, approvedGrants=["tool:staging/refund"])
    for order in ("A-2", "A-3"):
        next_version(api, paying(order))
        deploy(api)
    deploy(api)

    assert api.post("/deployments/live/rollback").json()["version"] == 2
    assert refusal(api_as("deployer", is_agent=True).post("/deployments/live/rollback")) == (403, "agent-token")
    first = api.post("/deployments/live/rollback").json()

    assert (first["version"], first["bindings"], first["approvedGrants"]) == (
        1,
        {"shop": "staging"},
        ["tool:staging/refund"],
    )
    assert refusal(api.post("/deployments/live/rollback")) == (409, "nothing-earlier")
    history = api.get("/deployments/live/rollouts").json()["items"]
    assert [(each["version"], each["isRollback"]) for each in history] == [
        (1, True),
        (2, True),
        (3, False),
        (2, False),
        (1, False),
    ]
    assert api.post("/deployments/live/rollback", {"rollout": 3}).json()["version"] == 3
