"""The content security policy. Any other browser test fails too if its page breaks the policy."""

import re

from playwright.sync_api import expect

ADD_MARKUP = """() => new Promise((done) => {
    const refused = [];
    addEventListener("securitypolicyviolation", ({ blockedURI }) => refused.push(blockedURI) === 2 && done(refused));
    document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    setTimeout("window.ran = true");
})"""


def test_no_page_runs_inline_or_evaluated_script(page, expected_errors):
    expected_errors.append("Content Security Policy")
    for path in ("/inbox", "/accounts/", "/api/v1/docs", "/admin/"):
        page.goto(path)
        assert sorted(page.evaluate(ADD_MARKUP)) == ["eval", "inline"]
        assert page.evaluate("window.ran") is None


def test_the_api_browser_calls_the_api(page):
    page.goto("/api/v1/docs")
    page.locator('[data-path="/api/v1/me"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text('"operator"')


def test_the_admin_sites_controls_work(page):
    page.goto("/admin/")
    links = page.locator('#nav-sidebar-apps a[href^="/admin/"]').evaluate_all("(all) => all.map((a) => a.pathname)")
    assert len(links) >= 5
    for path in [*links, *(f"{link}add/" for link in links)]:
        page.goto(path)
        expect(page.locator("#content")).to_be_visible()

    page.goto("/admin/connections/toolset/")
    page.locator("thead").get_by_role("link", name="Name").click()
    expect(page).to_have_url(re.compile(r"\?o="))
    page.locator("#action-toggle").check()
    expect(page.locator("select[name=action]")).to_be_visible()
    page.get_by_text("dock_to_right").first.click()
    expect(page.locator("#nav-sidebar-apps")).to_be_hidden()
