"""From a draft to production and back, and the tokens and documents that callers need."""

import json
import os
import subprocess

import httpx2
import pytest
from playwright.sync_api import expect

from tests.browser.drawing import chain
from tests.browser.pages import axe_findings, box, card, create_workflow, press
from tests.browser.releasing import (
    NAME_SCHEMA,
    NOTE,
    confirm,
    copyable,
    deployed_greeter,
    dialog,
    follow,
    greeting,
    listed,
    publish,
    redraft,
)
from tests.support.web_server import Page, WebServer

AWKWARD = """O'Brien "$HOME" `echo no` \\n 100% ☃!"""


@pytest.fixture
def guest_book():
    with WebServer(lambda _: Page({})) as server:
        yield server


def output_of(command, token):
    environment = {"PATH": os.environ["PATH"], "FLOWYARD_TOKEN": token}
    done = subprocess.run(["sh", "-c", command], env=environment, capture_output=True, check=True)
    return json.loads(done.stdout)["output"]


def status_with(cluster, token, path):
    return httpx2.get(f"{cluster.url}/api/v1{path}", headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_workflow_is_published_deployed_called_compared_and_rolled_back(cluster, page, guest_book):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    schema = NAME_SCHEMA | {"properties": {"name": {"$ref": "#/$defs/name"}, "optional": {"type": "string"}}}
    schema["$defs"] = {"name": {"type": "string", "examples": [AWKWARD]}}
    note, tools = {"id": "note", "type": "tool-call", "input": NOTE}, [{"tool": NOTE["tool"]}]
    more = {"inputSchema": schema, "permissions": {"tools": tools, "hosts": ["old.example.com"]}}
    page.goto(create_workflow(cluster, "greeter", [note, greeting("Hello")], chain("note", "greet"), **more))

    publish(page, "Say hello")
    press(page, "Deploy…")
    box(dialog(page), "Name").fill("front-desk")
    asked = listed(page, "Grants to approve")
    expect(asked).to_contain_text(["Call the tool std/memory_append", "Send HTTP requests to old.example.com"])
    expect(asked.first).to_contain_text("Writes, safe to repeatWithout asking")
    assert axe_findings(page) == []
    confirm(page, "Approve and deploy")

    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    command = page.evaluate("navigator.clipboard.readText()")
    assert command == copyable(page, "curl command").text_content()
    follow(page, "Create a token")
    confirm(page, "Create token")
    expect(listed(page, "Tokens").first).to_contain_text("run:front-desk")
    token = copyable(page, "Token").text_content()
    assert output_of(command, token) == f"Hello, {AWKWARD}"

    host = guest_book.host
    sign = {"id": "sign", "type": "http", "input": {"method": "POST", "url": guest_book.url, "body": {"expr": "input"}}}
    graph = {"nodes": [note, sign, greeting("Welcome")], "connections": chain("note", "sign", "greet")}
    redraft(cluster, "greeter", **graph, permissions={"tools": tools, "hosts": [host]})
    page.goto("/workflows/greeter")
    expect(page.get_by_role("button", name="front-desk · v1")).to_be_visible()
    publish(page, "Be warmer")
    press(page, "Deploy…")
    expect(asked).to_contain_text([f"Send HTTP requests to {host}"])
    expect(asked).to_have_count(1)
    expect(asked).to_contain_text("Unguarded write. The run's input reaches it with nobody asked: note → sign")
    expect(listed(page, "Grants given up")).to_have_text(["the host old.example.com"])
    expect(dialog(page)).not_to_contain_text("memory_append")
    page.get_by_text("1 grant already approved").click()
    expect(listed(page, "Grants already approved")).to_contain_text(["memory_append"])
    confirm(page, "Approve and deploy")
    assert output_of(command, token) == f"Welcome, {AWKWARD}"

    follow(page, "Version 2")
    expect(card(page, "greet")).to_have_attribute("data-change", "changed")
    card(page, "greet").click()
    expect(page.locator("del")).to_have_text("Hello")
    expect(page.locator("ins")).to_have_text("Welcome")

    follow(page, "front-desk")
    page.get_by_role("button", name="Roll back to v1").dblclick()
    rollouts = page.get_by_role("region", name="Rollouts").get_by_role("listitem")
    expect(rollouts).to_contain_text(["Rolled back by operator", "Be warmer", "Say hello"])
    expect(page.get_by_role("region", name="Recent runs").get_by_role("listitem")).to_contain_text(["v2", "v1"])
    expect(page.get_by_role("region", name="Usage").get_by_role("definition").first).to_have_text("2")
    assert output_of(command, token) == f"Hello, {AWKWARD}"
    assert axe_findings(page) == []


def test_a_token_is_shown_once_keeps_to_its_scopes_and_can_be_revoked(cluster, page):
    page.goto("/")
    page.get_by_role("button", name="Account").click()
    page.get_by_role("menuitem", name="API tokens").click()
    press(page, "New token")
    box(page, "Label").fill("Reports")
    page.get_by_label("Expires").select_option("In 7 days")
    page.get_by_role("switch", name="For an AI agent").check()
    page.get_by_role("checkbox", name="run Start").uncheck()
    press(page, "Create token")
    expect(dialog(page).get_by_role("alert")).to_contain_text("Choose at least one scope")
    assert axe_findings(page) == []
    page.get_by_role("checkbox", name="read Read").check()
    confirm(page, "Create token")

    token = copyable(page, "Token").text_content()
    assert [status_with(cluster, token, path) for path in ("/workflows", "/tokens")] == [200, 403]
    assert axe_findings(page) == []
    page.reload()
    row = listed(page, "Tokens").filter(has_text="Reports")
    for words in ("Agent", "read", "Expires in 7 days"):
        expect(row).to_contain_text(words)
    assert token not in page.content()

    press(page, "Revoke Reports")
    confirm(page, "Revoke")
    expect(row).to_be_hidden()
    assert status_with(cluster, token, "/workflows") == 401


def test_the_api_docs_are_served_from_here_and_can_start_a_run(cluster, page):
    page.goto("/api/v1/docs")
    expect(page.get_by_text("Publish Version")).to_be_visible()

    page.goto(deployed_greeter(cluster, "documented"))
    page.goto(page.get_by_role("link", name="API docs").get_attribute("href"))
    page.get_by_text("Start Run").click()
    press(page, "Try it out")
    page.get_by_placeholder("wait").fill("30")
    page.locator("textarea").fill('{"input": {"name": "Ada"}}')
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text("Hello, Ada")
