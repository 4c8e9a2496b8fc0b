import pytest

from runtime.checker import allowance
from tests.support.catalogue import REFUNDING, offer
from tests.support.documents import child, document, edit, publish, put, refusal, using

REFUND = "tool:shop/refund"


@pytest.fixture(autouse=True)
def refund(api, workspace):
    offer(workspace, "shop", refund=REFUNDING)
    offer(workspace, "staging", refund=REFUNDING)
    publish(api, using("refund", "shop/refund"))


def deploy(api, *grants, name="live", **fields):
    return api.put(f"/deployments/{name}", {"workflow": "refund", "version": 1, "approvedGrants": grants, **fields})


def test_nothing_is_deployed_until_every_grant_is_approved(api):
    refused = deploy(api)
    assert (*refusal(refused), refused.json()["grants"]) == (409, "grants-not-approved", [REFUND])
    assert api.get("/deployments/live").status_code == 404

    deployed = deploy(api, REFUND, "tool:shop/not-needed").json()

    assert (deployed["workflow"], deployed["version"], deployed["approvedGrants"]) == ("refund", 1, [REFUND])
    assert api.get("/deployments").json()["items"][0].items() <= deployed.items()
    assert api.get("/deployments/live").json() == deployed


def test_grants_cover_children_models_hosts_credentials_and_resources(api):
    agent = {"id": "think", "type": "agent-request", "model": {"role": "rewriter"}, "input": "Hello"}
    fetch = {"id": "fetch", "type": "http", "auth": "crm", "input": {"url": "https://api.example.com/"}}
    permissions = {"hosts": ["api.example.com"], "resources": ["file:///srv/docs/"]}

    version = publish(api, document("wide", child("refund"), agent, fetch, permissions=permissions))

    expected = ["credential:crm", "host:api.example.com", "model:rewriter", "resource:file:///srv/docs/", REFUND]
    assert version["grants"] == deploy(api, workflow="wide").json()["grants"] == expected


def test_a_new_version_asks_only_for_its_new_grants_and_can_be_rolled_back(api):
    deploy(api, REFUND)
    edit(api, "refund", put("/permissions/hosts", ["api.example.com"]))
    api.post("/workflows/refund/versions")

    assert deploy(api, version=2).json()["grants"] == ["host:api.example.com"]
    assert api.get("/deployments/live").json()["version"] == 1
    assert deploy(api, "host:api.example.com", version=None).json()["version"] == 2
    assert deploy(api, version=1).json()["approvedGrants"] == [REFUND]


def test_approvals_do_not_pass_to_another_workflow(api):
    deploy(api, REFUND)
    publish(api, using("other", "shop/refund"))

    assert deploy(api, workflow="other").json()["grants"] == [REFUND]


def test_grants_name_the_toolset_after_binding(api):
    deploy(api, REFUND)

    assert deploy(api, REFUND, bindings={"shop": "staging"}).json()["grants"] == ["tool:staging/refund"]
    assert deploy(api, "tool:staging/refund", bindings={"shop": "staging"}).json()["bindings"] == {"shop": "staging"}


@pytest.mark.parametrize(
    ("bindings", "complaint"),
    [
        ({"std": "staging"}, '"std" is built in'),
        ({"shop": "std"}, '"std" is built in'),
        ({"shop": "workflow"}, '"workflow" is built in'),
        ({"shpo": "staging"}, 'Did you mean "shop"?'),
        ({"shop": "stagin"}, 'Did you mean "staging"?'),
    ],
)
def test_a_binding_that_cannot_be_meant_is_refused(api, bindings, complaint):
    response = deploy(api, bindings=bindings)

    assert refusal(response) == (422, "invalid-binding")
    assert complaint in response.json()["detail"]


def test_an_agent_may_redeploy_but_not_approve(api, api_as):
    agent = api_as("deployer", is_agent=True)
    assert refusal(deploy(agent, REFUND)) == (403, "agent-token")

    deploy(api, REFUND)

    assert deploy(agent, REFUND).status_code == 200


def test_deploying_needs_the_deployer_role(api_as):
    editor = api_as("editor")

    assert deploy(api_as("deployer"), REFUND).status_code == 200
    assert refusal(deploy(editor, REFUND)) == refusal(editor.delete("/deployments/live")) == (403, "forbidden")


def test_another_workspace_can_neither_see_nor_deploy_it(api, outsider):
    deploy(api, REFUND)

    assert outsider.get("/deployments").json()["items"] == []
    assert refusal(outsider.get("/deployments/live")) == refusal(deploy(outsider, REFUND)) == (404, "not-found")


def test_unknown_versions_and_unusable_names_are_refused(api):
    assert refusal(deploy(api, version=2)) == refusal(deploy(api, version=10**30)) == (404, "not-found")
    assert refusal(deploy(api, REFUND, name="two words")) == (422, "invalid-request")


def test_a_workflow_is_deleted_only_after_its_deployments(api):
    deploy(api, REFUND)
    assert refusal(api.delete("/workflows/refund")) == (409, "deployed")

    assert api.delete("/deployments/live").status_code == 204
    assert api.delete("/workflows/refund").status_code == 204


def test_an_archived_workflow_is_neither_deployed_nor_rolled_back_to(api):
    deploy(api, REFUND)
    publish(api, document("other"))
    deploy(api, workflow="other")
    assert api.patch("/workflows/refund", {"archived": True}).status_code == 200

    attempts = [
        api.post("/deployments/new/review", {"workflow": "refund"}),
        deploy(api, REFUND, name="new"),
        api.post("/deployments/live/rollback"),
    ]

    assert {refusal(attempt) for attempt in attempts} == {(409, "archived")}


def test_disabling_a_toolset_blocks_runs_before_they_do_half_their_work(transactional_db, api, workspace):
    deploy(api, REFUND)

    offer(workspace, "shop", entry={"enabled": False}, refund=REFUNDING)

    assert refusal(api.post("/deployments/live/runs", {})) == (409, "blocked")


def test_a_review_that_runs_out_of_time_deploys_nothing(api, monkeypatch):
    monkeypatch.setattr(allowance, "REVIEW_SECONDS", -1)

    assert refusal(deploy(api, REFUND)) == (422, "too-large")
    assert api.get("/deployments/live").status_code == 404
