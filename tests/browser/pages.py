"""What a person does in the browser, in their words."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.support.cluster import PASSWORD

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def sign_in(page, user="operator"):
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill(user)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="Workflows", exact=True)).to_be_visible()
    return page


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def box(within, name):
    return within.get_by_role("textbox", name=name, exact=True)


def card(page, node):
    return page.get_by_test_id(f"rf__node-{node}").get_by_role("article")


def track(page, source, route, target):
    return page.get_by_test_id(f"rf__edge-{source}:{route}:{target}").locator(".link-track")


def request_card(page, name):
    return page.get_by_role("article", name=name)


def result(page):
    return page.get_by_role("region", name="Result")


def run_status(page):
    return page.get_by_role("group", name="Run status")


def expect_saved(page):
    expect(page.get_by_role("status", name="Save state")).to_have_text("Saved")


def add_node(page, search):
    page.get_by_role("button", name="Add node").or_(page.get_by_role("button", name="Add the first node")).click()
    choose(page, search)


def choose(page, search, title=None):
    """In the picker, the palette or any other dialog that searches a list."""
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("combobox").fill(search)
    expect(dialog.get_by_role("option", selected=True)).to_contain_text(title or search)
    page.keyboard.press("Enter")
    expect(dialog).to_be_hidden()


def start_run(page, fields=None):
    press(page, "Run")
    for label, text in (fields or {}).items():
        box(page.get_by_role("dialog"), label).fill(text)
    press(page, "Start run")
    expect(page.get_by_role("dialog")).to_be_hidden()


def create_workflow(cluster, name, nodes, connections=(), **more):
    document = {"name": name, "start": nodes[0]["id"], "nodes": nodes, "connections": list(connections), **more}
    cluster.api().post("/workflows", json={"source": json.dumps(document)}).raise_for_status()
    return f"/workflows/{name}"


def draft_of(cluster, name):
    return cluster.api().get(f"/workflows/{name}/draft").raise_for_status().json()


def axe_findings(page):
    """The serious and critical accessibility faults of the page as it is now, one line for each element."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((found) => found.violations)")
    return [
        f"{rule['id']} at {' '.join(node['target'])}: {node['failureSummary']}"
        for rule in violations
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
