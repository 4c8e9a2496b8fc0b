"""One browser, two workspaces."""

import re

import pytest

from editor.accounts.choosing import COOKIE, HEADER
from editor.accounts.models import Membership
from editor.inbox.models import Webhook
from editor.workflows.models import Workflow
from tests.support.documents import document, publish, refusal

HOOK = {"name": "chat", "address": "https://hooks.example.com/a", "format": "slack"}


@pytest.fixture
def switched(api, operator):
    """Some tab has switched to the second."""
    api.post("/workspaces", {"title": "Second"})
    operator.cookies[COOKIE] = "second"
    return operator


def create(browser, **headers):
    return browser.post("/api/v1/workflows", {"source": "name: one"}, "application/json", headers=headers)


def pinned_to(page):
    return re.search('name="flowyard-workspace" content="(.*?)"', page.text)[1]


def test_a_tab_writes_into_the_workspace_that_it_names_or_nowhere(switched):
    assert refusal(create(switched)) == (403, "workspace-not-named")
    assert create(switched, **{HEADER: "default"}).status_code == 201

    assert Workflow.objects.get().workspace.name == "default"


def test_a_tab_does_not_fall_back_on_another_workspace_when_its_own_is_lost(switched):
    Membership.objects.filter(workspace__name="default").delete()

    assert refusal(create(switched, **{HEADER: "default"})) == (403, "no-workspace")


def test_an_admin_form_saves_where_it_was_opened(switched):
    named = re.search('name="_workspace" value="(.*?)"', switched.get("/admin/inbox/webhook/add/").text)[1]
    switched.cookies[COOKIE] = "default"

    assert switched.post("/admin/inbox/webhook/add/", HOOK).status_code == 403
    listing = switched.post("/admin/inbox/webhook/add/", HOOK | {"_workspace": named}, follow=True)

    assert (Webhook.objects.get().workspace.name, listing.context["cl"].result_count) == ("second", 1)


def test_a_link_to_a_run_opens_in_its_workspace_for_members_alone(
    transactional_db, api, switched, outsider, browser_of
):
    publish(api, document("one"))
    path = f"/runs/{api.post('/workflows/one/runs', {}).json()['id']}"

    assert [pinned_to(switched.get(each)) for each in (path, "/runs", "/runs/nonsense")] == [
        "default",
        "second",
        "second",
    ]
    assert pinned_to(browser_of("outsider").get(path)) == "other"
