import pytest
from playwright.sync_api import expect

from tests.browser.pages import axe_findings, box, press, sign_in
from tests.support.cluster import PASSWORD


def choose(page, button, item):
    press(page, button)
    page.get_by_role("menu").get_by_text(item, exact=True).click()


@pytest.mark.timeout(300)
def test_a_workspace_is_made_joined_and_left_while_an_old_tab_stays_in_its_own(cluster, open_page, expected_errors):
    api = cluster.api("founder")
    cluster.api().patch("/users/founder", json={"operator": True}).raise_for_status()
    old = sign_in(open_page(cluster), "founder")
    old.goto("/workspace/groups")
    page = old.context.new_page()
    page.goto("/workspace")
    choose(page, "Workspace: Default", "New workspace")
    box(page, "Title").fill("Night shift")
    press(page, "Create workspace")
    expect(page.get_by_role("heading", name="Night shift")).to_be_visible()

    old.reload()
    press(old, "New group")
    box(old, "Name").fill("day-shift")
    assert axe_findings(old) == []
    press(old, "Create group")
    expect(old.get_by_role("list", name="Groups")).to_contain_text("day-shift")
    api.delete("/groups/day-shift").raise_for_status()

    press(page, "Invite someone")
    page.get_by_role("radio", name="Editor").check()
    assert axe_findings(page) == []
    press(page, "Create invitation")
    guest = open_page(cluster)
    guest.goto(page.get_by_role("group", name="Link").locator("pre").inner_text())
    assert axe_findings(guest) == []
    guest.get_by_role("link", name="Create an account").click()
    guest.get_by_label("Username").fill("night-owl")
    for field in guest.locator("[type=password]").all():
        field.fill(PASSWORD)
    press(guest, "Create account")
    expect(guest.get_by_role("button", name="Workspace: Night shift")).to_be_visible()

    expected_errors += ["403", "WebSocket"]
    page.reload()
    press(page, "Manage night-owl")
    assert axe_findings(page) == []
    page.get_by_role("menuitem", name="Remove from workspace").click()
    press(page, "Remove")
    expect(guest.get_by_role("heading", name="You are no longer in this workspace")).to_be_visible()

    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_role("table")).to_contain_text("Member removed night-owl")
    press(page, "Dark theme")
    assert axe_findings(page) == []
    page.get_by_label("What happened").select_option("member.joined")
    expect(page.get_by_role("row")).to_have_count(2)
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="JSON").click()
    assert download.value.path().read_text().count('"member.joined"') == 1


def test_an_operator_revokes_a_members_token_and_deactivates_their_account(cluster, page):
    lasting = cluster.api("departing", "viewer")
    token = lasting.post("/tokens", json={"label": "Old laptop", "scopes": ["read"]}).json()["token"]
    page.goto("/workspace/tokens")
    row = page.get_by_role("listitem").filter(has_text="Old laptop")
    expect(row).to_contain_text("of departing")
    assert axe_findings(page) == []
    press(row, "Revoke Old laptop")
    press(page.get_by_role("dialog"), "Revoke")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(row).to_have_count(0)
    assert lasting.get("/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401

    page.get_by_role("link", name="All users").click()
    expect(page.get_by_role("list", name="Users")).to_contain_text("departing")
    assert axe_findings(page) == []
    for verb, status in (("Deactivate", 401), ("Activate", 200)):
        choose(page, "Manage departing", verb)
        with page.expect_response(lambda response: response.url.partition("?")[0].endswith("/api/v1/users")):
            press(page.get_by_role("dialog"), verb)
        expect(page.get_by_role("dialog")).to_be_hidden()
        assert lasting.get("/me").status_code == status
