"""With more tools and workflows than fit on a page, each is found, and none of the pages loads them all."""

import json

import pytest
from playwright.sync_api import expect

from runtime.building import Flow
from tests.browser.drawing import saved
from tests.browser.pages import add_node, choose, create_workflow, press, track
from tests.browser.panels import Editing
from tests.browser.releasing import dialog
from tests.support.cluster import Cluster
from tests.support.driving import Caller, ok
from tests.support.large_api import large_api

LATE_TOOL = "shop/replaceNoun39"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster("embedded", tmp_path_factory.mktemp("large")) as cluster:
        server, folder = Caller(cluster), cluster.folder
        (folder / "shop.json").write_text(json.dumps(large_api(nouns=40, fields=1)))
        provider = {"type": "openapi", "spec": "shop.json", "baseUrl": cluster.url}
        (folder / "toolsets.yaml").write_text(json.dumps({"version": 1, "toolsets": {"shop": {"provider": provider}}}))
        cluster.cli("config", "apply", folder)
        ok(server.api.post("/toolsets/shop/test"))
        server.publish(Flow("bulk").add("z", "end"))
        for number in range(55):
            create_workflow(cluster, f"bulk-{number}", [{"id": "z", "type": "end"}])
            ok(server.api.put(f"/deployments/bulk-{number:02}", json={"workflow": "bulk"}))
        server.publish(Flow("zebra", title="Count stripes", outcomes=["striped"]).add("z", "end", outcome="striped"))
        yield cluster


@pytest.fixture
def page(cluster, open_page, session):
    page, later_pages = open_page(cluster, storage_state=session), []
    page.on("request", lambda sent: "cursor=" in sent.url and later_pages.append(sent.url))
    page.later_pages = later_pages
    return page


def test_the_picker_and_the_forms_find_what_is_not_on_the_first_page(cluster, page):
    flow = Editing(cluster, page, "seeker", "{call: {type: tool-call}, child: {type: child-workflow}}", "call>child")

    press(flow.select("call"), "Find a tool")
    choose(page, "getNoun38", "shop/getNoun38")
    press(flow.select("child"), "Find a workflow")
    choose(page, "stripes", "Count stripes")
    add_node(page, LATE_TOOL)

    assert [each["tool"] for each in saved(page, cluster)["permissions"]["tools"]] == ["shop/getNoun38", LATE_TOOL]
    assert (flow.node("call")["input"]["tool"], flow.node("child")["workflow"]) == ("shop/getNoun38", "zebra")
    assert page.later_pages == []


def test_the_picker_loads_more_as_it_is_scrolled(cluster, page):
    Editing(cluster, page, "scroller", "a: {}")
    press(page, "Add node")
    options = dialog(page).get_by_role("option")
    expect(options).to_have_count(60)

    options.last.scroll_into_view_if_needed()

    expect(options.nth(100)).to_contain_text("shop/")


def test_the_pages_of_runs_ask_for_the_workflows_that_they_show(cluster, page):
    flow = Flow("zoo", title="Visit the zoo").add("look", "child-workflow", workflow="zebra").add("z", "end")
    flow.document["connections"] = [{"from": "look", "to": "z"}]
    Caller(cluster).start(flow)
    page.goto("/runs")

    press(page, "Find a workflow")
    choose(page, "zoo", "Visit the zoo")
    expect(page.get_by_label("Filter by workflow").locator(":checked")).to_have_text("Visit the zoo")
    page.get_by_role("link", name="Visit the zoo").click()

    expect(track(page, "look", "striped", "z")).to_be_attached()
    assert page.later_pages == []


def test_later_deployments_are_loaded_when_they_are_asked_for(page):
    page.goto("/runs")
    page.get_by_label("Filter by deployment").focus()
    page.get_by_label("Filter by deployment").select_option("bulk-54")

    page.goto("/deployments")
    listed = page.get_by_role("list", name="Deployments").get_by_role("listitem")
    expect(listed).to_have_count(50)
    press(page, "Show more")
    expect(listed.nth(54)).to_contain_text("bulk-54")
