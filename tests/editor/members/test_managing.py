import pytest

from editor.accounts.actors import Actor, server_actor
from editor.accounts.authentication import actor_for_token
from editor.accounts.models import Membership, User, Workspace
from editor.members import memberships
from editor.rest.problems import Refusal
from tests.support.documents import refusal


def test_a_role_and_groups_apply_to_a_token_at_once(api, api_as):
    member = api_as("viewer")
    api.post("/groups", {"name": "finance", "role": "deployer", "grants": ["tool:shop/*"]})

    api.patch("/members/viewer-user", {"role": "approver", "groups": ["finance"]})
    assert actor_for_token(member.token).names == ("viewer-user", "deployer", "finance")

    group = api.patch("/groups/finance", {"members": []}).json()
    assert group == {"name": "finance", "role": "deployer", "members": [], "grants": ["tool:shop/*"]}
    assert member.get("/me").json()["role"] == "approver"


def test_only_admins_see_addresses(api, api_as):
    User.objects.update(email="operator@example.com")

    assert "operator@example.com" in api.get("/members").text
    assert "operator@example.com" not in api_as("deployer").get("/members").text


def test_anyone_may_leave_and_their_tokens_go(api, api_as):
    member = api_as("viewer")

    assert member.delete("/members/viewer-user").status_code == 204
    assert refusal(member.get("/me")) == (401, "invalid-token")


def test_the_last_admin_cannot_be_lowered_removed_or_deactivated(api, outsider, api_as):
    api_as("admin")
    api.patch("/users/admin-user", {"active": False})

    assert refusal(api.patch("/members/operator", {"role": "deployer"})) == (409, "last-admin")
    assert refusal(outsider.delete("/members/outsider")) == (409, "last-admin")
    assert refusal(api.patch("/users/outsider", {"active": False})) == (409, "last-admin")
    assert refusal(api.patch("/users/operator", {"operator": False})) == (409, "last-operator")
    assert [each.get("/me").json()["role"] for each in (api, outsider)] == ["admin", "admin"]
    assert len(api.get("/audit?action=user").json()["items"]) == 1


def test_an_admin_who_was_lowered_meanwhile_changes_nothing(api, api_as):
    stale = actor_for_token(api_as("admin").token)
    api_as("viewer")
    api.patch("/members/admin-user", {"role": "viewer"})

    with pytest.raises(Refusal, match="no longer an admin"):
        memberships.remove_member(stale, "viewer-user")


def test_an_admin_cannot_touch_the_operator(api, api_as):
    admin = api_as("admin")

    assert refusal(admin.delete("/members/operator")) == refusal(admin.patch("/members/operator", {"role": "viewer"}))
    assert Membership.objects.get(user__username="operator").role == "admin"


def test_a_group_takes_no_outsider_and_nobodys_name(api, outsider):
    assert refusal(api.post("/groups", {"name": "finance", "members": ["outsider"]})) == (422, "unknown-name")
    statuses = [
        api.post("/groups", {"name": name}).status_code for name in ("finance", "finance", "editor", "operator")
    ]
    assert statuses == [201, 409, 409, 409]


def test_nobody_joins_under_the_name_of_a_deleted_group(api, outsider, workspace):
    api.post("/groups", {"name": "outsider"})
    api.delete("/groups/outsider")

    with pytest.raises(Refusal, match="name of a group"):
        memberships.put_member(server_actor(workspace.pk), User.objects.get(username="outsider"), "viewer")


def test_a_user_named_after_a_role_does_not_pass_for_it():
    assert "admin" not in Actor(1, 1, "admin", "approver").names


def test_a_renamed_workspace_keeps_its_name_and_a_new_one_cannot_take_it(api):
    assert api.patch("/workspace", {"title": " Head office "}).json() == {"name": "default", "title": "Head office"}

    names = [api.post("/workspaces", {"title": title}).json()["name"] for title in ("Default", "東京", "Café Nord")]

    assert names == ["default-2", "workspace", "cafe-nord"]
    assert [each["name"] for each in api.get("/workspaces").json()["items"]] == ["default"]
    assert [api.patch("/workspace", {"title": title}).status_code for title in (" ", "a\nb", "a\0")] == [422] * 3


def test_the_admin_of_another_workspace_cannot_start_local_commands(api, outsider, browser_of):
    form = {"name": "shell", "enabled": "on", "type": "mcp-stdio", "command": "true"}

    page = browser_of("outsider").post("/admin/connections/toolset/add/", form)

    assert "operator may set up local commands" in page.text
    assert Workspace.objects.get(name="other").config_revision == 0
