from playwright.sync_api import expect

from runtime.building import Flow, expr
from tests.browser.pages import axe_findings, press, sign_in
from tests.support.cluster import Cluster
from tests.support.driving import Caller
from tests.support.model_server import HttpError, ModelServer
from tests.support.services import wait_until

KEY = "a-key-for-tests"


def test_an_admin_connects_a_model_and_runs_use_it_and_report_its_health(tmp_path, open_page):
    script = [HttpError(429, "insufficient_quota"), "OK", HttpError(401, "The key was revoked")]
    with ModelServer(script, key=KEY) as model, Cluster("embedded", tmp_path) as cluster:
        server = Caller(cluster)
        page = sign_in(open_page(cluster))
        press(page, "Connect a model")
        dialog = page.get_by_role("dialog")
        dialog.get_by_role("button", name="OpenAI-compatible").click()

        dialog.get_by_label("Base URL").fill(model.url)
        dialog.get_by_label("API key").fill("mistyped")
        page.keyboard.press("Enter")
        expect(dialog.get_by_role("alert")).to_contain_text("did not accept the API key")
        assert axe_findings(page) == []
        dialog.get_by_label("API key").fill(KEY)
        press(dialog, "Continue")

        dialog.get_by_role("radio", name="small").check()
        press(dialog, "Test and save")
        expect(dialog.get_by_role("alert")).to_contain_text("out of credit")
        assert axe_findings(page) == []
        press(dialog, "Test and save")
        expect(dialog).to_contain_text("small answered a test message")
        press(dialog, "Done")
        expect(page.get_by_role("button", name="Connect a model")).to_be_hidden()

        flow = Flow("greet").add("ask", "agent-request", input="Hi").then("z", "end", route="final", input=expr("1"))
        run = server.api.post(f"/deployments/{server.deploy(flow)}/runs?wait=30", json={"input": {}}).json()
        assert "did not accept the API key (small, HTTP 401)" in run["error"]["message"]
        roles = "/admin/connections/modelrole/"
        wait_until(lambda: "Failing" in page.request.get(roles).text(), "the role's health to change")
        page.goto(roles)
        page.get_by_role("link", name="general", exact=True).click()
        expect(page.get_by_role("region", name="Status")).to_contain_text("The key was revoked")
        expect(page.get_by_role("region", name="Status")).to_contain_text("Deployment greet")
