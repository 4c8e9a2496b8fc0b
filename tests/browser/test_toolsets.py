"""From an empty form in the admin site to a tool's result on the canvas."""

from playwright.sync_api import expect

from tests.browser.drawing import open_canvas, saved
from tests.browser.pages import add_node, axe_findings, card, press, run_status, start_run
from tests.support.web_server import Page, WebServer

FORECAST = {"openapi": "3.1.0", "paths": {"/today": {"get": {"operationId": "forecast", "summary": "Today's sky"}}}}


def weather(request):
    return Page(FORECAST if request.path == "/openapi.json" else {"sky": "clear"})


def test_a_toolset_is_added_tried_and_allowed_in_the_admin_site_and_used_on_the_canvas(cluster, page):
    with WebServer(weather) as site:
        page.goto("/admin/connections/toolset/add/")
        page.get_by_label("Name").first.fill("weather")
        page.get_by_label("Type").select_option("openapi")
        expect(page.get_by_label("Endpoint URL")).to_be_hidden()
        page.get_by_label("OpenAPI document").fill(f"{site.url}/openapi.json")
        page.locator("[name=auth_token]").fill("the-weather-token")
        press(page, "Save")
        expect(page.get_by_text('"weather" works, and offers 1 tool.')).to_be_visible()
        assert ("the-weather-token" in page.content(), axe_findings(page)) == (False, [])

        page.get_by_role("link", name="Tools 1").click()
        page.get_by_role("radiogroup", name="Policy of forecast").get_by_label("Allow").check()
        page.get_by_label("Effect of forecast").select_option("read")
        press(page, "Save")
        expect(page.get_by_text("Changed the rules of 1 tool.")).to_be_visible()
        assert axe_findings(page) == []
        page.get_by_role("link", name="Call forecast").click()
        press(page, "Call")
        expect(page.get_by_role("region", name="Result")).to_contain_text('"sky": "clear"')

        open_canvas(page, cluster, "sky", [{"id": "first", "type": "set", "input": 1}])
        card(page, "first").click()
        add_node(page, "weather/forecast")
        card(page, "forecast").click()
        add_node(page, "End")
        assert saved(page, cluster)["permissions"]["tools"][0]["tool"] == "weather/forecast"
        start_run(page)
        expect(run_status(page)).to_contain_text("Completed")

    calls = [request.headers["Authorization"] for request in site.requests if request.path == "/today"]
    assert calls == ["Bearer the-weather-token"] * 2
