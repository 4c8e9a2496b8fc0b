"""Deploying with bindings, and looking after a deployment."""

import json

from playwright.sync_api import expect

from tests.browser.pages import axe_findings, box, create_workflow, press, result, sign_in, start_run
from tests.browser.releasing import (
    NAME_SCHEMA,
    confirm,
    copyable,
    deployed_greeter,
    deployment_of,
    dialog,
    follow,
    greeting,
    listed,
    put_to_work,
    redraft,
    release,
)

STOCK_SERVER = """
from mcp.server import MCPServer

server = MCPServer("stock")

@server.tool()
def count({parameters}) -> int:
    return 3

server.run()
"""


def create_caller(cluster, name, tool, arguments):
    call = {"id": "call", "type": "tool-call", "input": {"tool": tool, "arguments": arguments}}
    nodes, more = [call, greeting("Hello")], {"inputSchema": NAME_SCHEMA, "permissions": {"tools": [{"tool": tool}]}}
    create_workflow(cluster, name, nodes, [{"from": "call", "to": "greet"}], **more)


def offer_stock(cluster, folder, parameters):
    provider = {"type": "mcp-stdio", "command": "python", "args": ["-c", STOCK_SERVER.format(parameters=parameters)]}
    (folder / "toolsets.yaml").write_text(json.dumps({"version": 1, "toolsets": {"stock": {"provider": provider}}}))
    cluster.cli("config", "apply", folder)
    cluster.api().post("/toolsets/stock/test").raise_for_status()


def test_a_missing_toolset_and_a_taken_name_stop_a_deploy_until_they_are_fixed(cluster, page):
    deployed_greeter(cluster, "taken")
    create_caller(cluster, "unbound", "agenda/get_availability", {"date": "2030-01-07"})
    release(cluster, "unbound")
    page.goto("/deployments")
    expect(listed(page, "Deployments").filter(has_text="taken")).to_contain_text("Live")
    assert axe_findings(page) == []
    press(page, "New deployment")
    dialog(page).get_by_label("Workflow").select_option("unbound")
    press(page, "Continue")

    deploy = page.get_by_role("button", name="Approve and deploy")
    expect(dialog(page).get_by_role("alert")).to_contain_text('No toolset "agenda" is configured. Add it')
    expect(deploy).to_be_disabled()
    page.get_by_label("Toolset agenda").select_option("calendar")
    expect(listed(page, "Grants to approve")).to_contain_text(["calendar/get_availability"])
    expect(deploy).to_be_enabled()
    box(page, "Name").fill("taken")
    expect(dialog(page)).to_contain_text("That name is taken by a deployment of taken")
    expect(deploy).to_be_disabled()
    box(page, "Name").fill("bound")
    confirm(page, "Approve and deploy")
    assert deployment_of(cluster, "bound")["bindings"] == {"agenda": "calendar"}

    press(page, "Deploy…")
    expect(page.get_by_label("Toolset agenda")).to_have_value("calendar")
    expect(dialog(page)).to_contain_text("It needs nothing beyond what is already approved")
    confirm(page, "Cancel")

    redraft(cluster, "unbound", start="greet", nodes=[greeting("Hello")], connections=[], permissions={})
    release(cluster, "unbound")
    press(page, "Deploy…")
    confirm(page, "Deploy")
    assert deployment_of(cluster, "bound")["bindings"] == {}


def test_a_tool_that_has_drifted_shows_the_deployment_as_blocked(cluster, page, tmp_path):
    offer_stock(cluster, tmp_path, "item: str")
    create_caller(cluster, "drifting", "stock/count", {"item": "nails"})
    put_to_work(cluster, "drifting")
    offer_stock(cluster, tmp_path, "item: str, store: str")

    page.goto("/deployments")
    expect(listed(page, "Deployments").filter(has_text="drifting")).to_contain_text("Blocked")
    follow(page, "drifting")
    expect(listed(page, "Problems")).to_contain_text(["arguments.store is now required. Restore the tool"])
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_disabled()


def test_a_paused_deployment_refuses_runs_and_takes_them_from_its_form_once_resumed(cluster, page):
    path = deployed_greeter(cluster, "pausing")
    page.goto(path)
    press(page, "Pause")
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_disabled()
    assert cluster.api().post(f"{path}/runs", json={"input": {"name": "Ada"}}).json()["code"] == "paused"

    press(page, "Resume")
    start_run(page, {"Name": "Ada"})
    expect(result(page)).to_contain_text("Hello, Ada")


def test_settings_are_saved_the_secret_is_renewed_and_the_deployment_is_deleted(cluster, page, expected_errors):
    expected_errors.append("422")
    path = deployed_greeter(cluster, "tended")
    page.goto(f"{path}/triggers")
    expect(page.get_by_role("region", name="Triggers")).to_be_visible()
    follow(page, "Settings")
    page.get_by_label("Concurrency limit").fill("3")
    box(page, "Callers").fill("operater")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text('there is no user, group or role "operater"')
    box(page, "Callers").fill("operator, viewer,")
    cluster.api().patch(path, json={"managers": ["deployer"]}).raise_for_status()
    press(page, "Save")
    expect(page.get_by_text("Settings saved")).to_be_visible()
    saved = deployment_of(cluster, "tended")
    assert [saved["concurrency"], saved["callers"], saved["managers"]] == [3, ["operator", "viewer"], ["deployer"]]

    old = cluster.api().get(f"{path}/callback-secret").json()["secret"]
    assert old not in page.content()
    press(page, "Reveal")
    expect(copyable(page, "Secret")).to_have_text(old)
    assert axe_findings(page) == []
    press(page, "Renew…")
    confirm(page, "Renew")
    assert (
        old != copyable(page, "Secret").text_content() == cluster.api().get(f"{path}/callback-secret").json()["secret"]
    )

    press(page, "Delete…")
    confirm(page, "Delete")
    expect(page.get_by_role("heading", name="Deployments")).to_be_visible()
    assert cluster.api().get(path).status_code == 404


def test_a_viewer_can_only_look_unless_named_as_a_caller(cluster, open_page):
    deployed_greeter(cluster, "watched")
    redraft(cluster, "watched", nodes=[greeting("Welcome")])
    path = put_to_work(cluster, "watched")
    cluster.api("onlooker", "viewer")
    page = sign_in(open_page(cluster, color_scheme="dark"), "onlooker")
    buttons = page.get_by_role("main").get_by_role("button")

    page.goto(path)
    expect(page.get_by_role("region", name="Rollouts").get_by_role("listitem")).to_have_count(2)
    expect(buttons).to_have_text(["Copy"])
    assert axe_findings(page) == []
    follow(page, "Settings")
    expect(box(page, "Callers")).to_be_disabled()
    expect(buttons).to_have_count(0)
    follow(page, "Version 2")
    expect(listed(page, "Versions")).to_have_count(3)
    expect(buttons.filter(has_text="v2")).to_have_count(0)

    cluster.api().patch(path, json={"callers": ["onlooker"]}).raise_for_status()
    page.goto(path)
    expect(buttons).to_have_text(["Run", "Copy"])
