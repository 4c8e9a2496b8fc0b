"""Getting a workflow to a version or a deployment, by the API or as a person would."""

from playwright.sync_api import expect

from tests.browser.pages import box, create_workflow, draft_of, press

NOTE = {"tool": "std/memory_append", "arguments": {"key": "names", "value": {"expr": "input.name"}}}
NAME_SCHEMA = {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}


def greeting(words):
    return {"id": "greet", "type": "end", "label": "Greet", "input": {"template": words + ", {{ input.name }}"}}


def redraft(cluster, name, **fields):
    draft = draft_of(cluster, name)
    patch = [{"op": "add", "path": f"/{key}", "value": value} for key, value in fields.items()]
    change = {"revision": draft["revision"], "patch": patch}
    cluster.api().patch(f"/workflows/{name}/draft", json=change).raise_for_status()


def release(cluster, name, message=""):
    return cluster.api().post(f"/workflows/{name}/versions", json={"message": message}).raise_for_status().json()


def put_to_work(cluster, name, **more):
    """Publishes the draft and deploys it under the workflow's name."""
    target = {"workflow": name, "approvedGrants": release(cluster, name)["grants"], **more}
    cluster.api().put(f"/deployments/{name}", json=target).raise_for_status()
    return f"/deployments/{name}"


def deployed_greeter(cluster, name):
    create_workflow(cluster, name, [greeting("Hello")], inputSchema=NAME_SCHEMA)
    return put_to_work(cluster, name)


def deployment_of(cluster, name):
    return cluster.api().get(f"/deployments/{name}").raise_for_status().json()


def dialog(page):
    return page.get_by_role("dialog")


def confirm(page, verb):
    press(dialog(page), verb)
    expect(dialog(page)).to_be_hidden()


def publish(page, message=""):
    press(page, "Publish")
    box(dialog(page), "Message").fill(message)
    confirm(page, "Publish")


def listed(within, name):
    return within.get_by_role("list", name=name, exact=True).get_by_role("listitem")


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).click()


def copyable(page, name):
    return page.get_by_role("group", name=name, exact=True).locator("pre")
