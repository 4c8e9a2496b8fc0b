"""No page has a serious axe finding. The fixtures fail any test that logs a console error."""

import pytest
from playwright.sync_api import expect

from tests.browser.drawing import keys
from tests.browser.pages import axe_findings, card, press, start_run
from tests.support.cluster import PASSWORD


def findings(page, themes=("light", "dark")):
    expect(page.get_by_role("status", name="Loading")).to_have_count(0)
    found = []
    for theme in themes:
        page.emulate_media(color_scheme=theme)
        page.evaluate("(theme) => (document.documentElement.dataset.theme = theme)", theme)
        found += [f"{page.url}, {theme}: {finding}" for finding in axe_findings(page)]
    return found


def findings_at(page, paths, **options):
    found = []
    for path in paths:
        assert page.goto(path).ok, path
        expect(page.get_by_role("heading").first).to_be_visible()
        found += findings(page, **options)
    return found


def expect_none(found):
    assert not found, "\n".join(found)


def paths_in(links):
    return sorted(set(links.evaluate_all("(links) => links.map((link) => link.pathname)")))


def test_signing_in_is_accessible_also_after_a_mistake(cluster, open_page):
    page = open_page(cluster)
    found = findings_at(page, ["/accounts/login/"])
    page.get_by_label("Username").fill("operator")
    page.get_by_label("Password").fill(PASSWORD[::-1])
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_be_visible()
    expect_none(found + findings(page))


def test_a_waiting_run_and_every_page_in_the_navigation_are_accessible(cluster, page):
    page.goto("/workflows/schedule-meeting")
    start_run(page, {"What should be scheduled?": "A check"})
    expect(card(page, "ask")).to_have_attribute("data-status", "asking")
    run = page.url.partition("run=")[2]
    paths = paths_in(page.get_by_role("navigation").first.locator("a:not([href^='/admin'])"))
    assert {"/", "/runs", "/inbox"} <= set(paths)
    found = findings(page) + findings_at(page, [*paths, f"/runs/{run}"])
    cluster.api().post(f"/runs/{run}/cancel").raise_for_status()
    expect_none(found)


def test_the_editors_panels_and_dialogs_are_accessible(page):
    page.goto("/workflows/schedule-meeting")
    card(page, "review").click()
    found = findings(page)
    for shortcut in ("n", "Control+k", "?"):
        page.get_by_role("application").focus()
        keys(page, shortcut)
        expect(page.get_by_role("dialog")).to_be_visible()
        found += findings(page)
        keys(page, "Escape")
        expect(page.get_by_role("dialog")).to_be_hidden()
    press(page, "Expand panel")
    expect(page.get_by_role("region", name="Upstream")).to_be_visible()
    found += findings(page)
    press(page, "Back to the side panel")
    card(page, "shortlist").click()
    expect(page.get_by_role("textbox", name="Python")).to_contain_text("def main")
    found += findings(page)
    press(page, "YAML")
    expect(page.get_by_text("name: schedule-meeting")).to_be_visible()
    found += findings(page)
    press(page, "Settings")
    expect_none(found + findings(page))


@pytest.mark.timeout(300)
def test_every_list_and_form_of_the_admin_site_is_accessible(page):
    found = findings_at(page, ["/admin/"])
    lists = [path for path in paths_in(page.locator("a[href^='/admin/']")) if path.count("/") == 4]
    assert "/admin/connections/toolset/" in lists
    for path in lists:
        found += findings_at(page, [path], themes=["light"])
        found += findings_at(page, paths_in(page.locator(f"a[href^='{path}add/']")), themes=["dark"])
    expect_none(found)
