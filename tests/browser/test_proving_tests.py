"""The Tests tab, and what it means for publishing."""

from playwright.sync_api import expect

from runtime.language.yaml_text import parse_yaml
from tests.browser.pages import axe_findings, box, card, choose, create_workflow, press, sign_in, start_run, track
from tests.browser.proving import EXAMPLES, change_nodes, create_review, limit, pay
from tests.browser.releasing import confirm, dialog, follow, listed, put_to_work, redraft

TEST_FILE = (EXAMPLES / "review-payment.test.yaml").read_text()


def tally(page):
    return page.get_by_role("status", name="Test results")


def results(page):
    return page.get_by_role("region", name="Results")


def sides(page, check):
    return results(page).get_by_role("row", name=check).get_by_role("cell")


def lit(page):
    nodes = page.locator(".react-flow__node:has(article[data-lit])")
    return {node.get_attribute("data-id") for node in nodes.all()}


def add(page, how):
    press(page, "Add")
    page.get_by_role("menuitem", name=how).click()


def test_a_run_becomes_a_test_that_blocks_publishing_until_a_person_overrides_it(cluster, page, expected_errors):
    expected_errors.append("409")
    create_review(cluster, "guarded")
    put_to_work(cluster, "guarded")
    pay(cluster, "guarded", 80)
    page.goto("/workflows/guarded")
    press(page, "Tests")
    expect(listed(page, "Recent runs")).to_contain_text(["guarded · v1"])
    assert axe_findings(page) == []
    press(page, "Save as test")
    expect(tally(page)).to_have_text("1 passed")
    expect(track(page, "small", "true", "cleared")).to_have_attribute("data-lit", "true")
    assert lit(page) == {"small", "cleared"}

    change_nodes(cluster, "guarded", small=limit(50))
    follow(page, "Open in editor")
    press(page, "Publish")
    press(dialog(page), "Publish")
    expect(listed(page, "Failed tests")).to_contain_text(['outcome: expected "cleared", got "refused"'])
    assert axe_findings(page) == []
    follow(page, "completed with cleared")
    expect(tally(page)).to_have_text("1 of 1 failed")
    expect(sides(page, "Outcome")).to_have_text(["cleared", "refused"])
    expect(sides(page, "Visits to Approve the payment")).to_have_text(["0", "1"])
    expect(page.locator(".coverage-tag[data-node=cleared]")).to_have_text("0 visits, expected 1")
    assert lit(page) == {"small", "review", "unanswered"}
    assert axe_findings(page) == []

    follow(page, "Open in editor")
    press(page, "Publish")
    box(page, "Message").fill("Ask sooner")
    press(dialog(page), "Publish")
    confirm(page, "Publish despite them")
    message = cluster.api().get("/workflows/guarded/versions/2").json()["message"]
    assert message.startswith("Ask sooner\n\nPublished although these tests failed")

    page.keyboard.press("Control+k")
    choose(page, "Show tests")
    listed(page, "Cases").get_by_role("link").click()
    press(page, "Expect this result…")
    confirm(page, "Save")
    expect(tally(page)).to_have_text("1 passed")


def test_cases_are_imported_edited_written_deleted_and_exported(cluster, page, expected_errors):
    expected_errors.append("422")
    create_review(cluster, "kept")
    page.goto("/workflows/kept/tests")
    expect(page.get_by_role("link", name="Run it in the editor")).to_be_visible()
    press(page, "Import a test file")
    as_windows_saves_it = TEST_FILE.replace("\n", "\r\n").encode("utf-16")
    upload = {"name": "kept.test.yaml", "mimeType": "text/yaml", "buffer": as_windows_saves_it}
    page.get_by_label("Choose or drop").set_input_files(upload)
    expect(box(page, "YAML")).to_contain_text("silence refuses")
    assert axe_findings(page) == []
    confirm(page, "Import")
    expect(tally(page)).to_have_text("3 passed")
    expect(page.get_by_role("status", name="Coverage")).to_contain_text("5 of 5 nodes and 4 of 5 connections")
    expect(track(page, "review", "approved", "cleared")).not_to_have_attribute("data-lit", "true")

    follow(results(page), "Passed silence refuses")
    press(page, "Delete case")
    confirm(page, "Delete")
    expect(results(page)).to_contain_text("No case reaches Unanswered.")
    expect(page.locator(".coverage-tag[data-node=small]")).to_have_text("2 cases")
    assert axe_findings(page) == []

    add(page, "Write a case")
    expect(box(page, "YAML")).to_contain_text("payee: Example Supplies")
    confirm(page, "Add")
    expect(tally(page)).to_have_text("3 passed")
    press(page, "Edit")
    box(page, "YAML").fill("name: typed\nexpct: {}")
    press(page, "Save")
    expect(dialog(page).get_by_role("alert")).to_contain_text("Line 2: expct")
    page.keyboard.press("Escape")
    expect(dialog(page)).to_contain_text("This is not saved")
    box(page, "YAML").fill("name: a & b?\nmocks: {reveiw: []}")
    confirm(page, "Save")
    expect(results(page).get_by_role("alert")).to_contain_text('there is no node "reveiw"')

    add(page, "Write a case")
    box(page, "YAML").fill("name: a & b?\nexpect: {error: invalid-input}")
    expect(dialog(page)).to_contain_text("This replaces 1 case of the same name")
    confirm(page, "Add and replace")
    expect(sides(page, "Error")).to_have_text(["invalid-input", "invalid-input"])
    with page.expect_download() as download:
        press(page, "Export")
    names = [case["name"] for case in parse_yaml(download.value.path().read_text()).data["cases"]]
    assert names == ["a small payment needs nobody", "a refusal gives its reason", "a & b?"]

    redraft(cluster, "kept", start="nowhere")
    press(page, "Run all")
    expect(results(page)).to_contain_text("The tests could not run on this draft")
    expect(tally(page)).to_be_empty()


def test_saving_a_run_says_what_is_left_unchecked_and_a_viewer_only_reads_it(cluster, page, open_page):
    page.goto(create_workflow(cluster, "with-notes", [{"id": "done", "type": "end", "input": {"expr": "run.id"}}]))
    start_run(page)
    expect(card(page, "done")).to_have_attribute("data-status", "done")
    press(page, "Tests")
    press(page, "Save as test")
    expect(results(page)).to_contain_text("The output is not checked")
    expect(sides(page, "Output").first).to_have_text("Not checked")
    assert axe_findings(page) == []
    add(page, "From a run")
    confirm(page, "Save as test")
    expect(tally(page)).to_have_text("2 passed")

    cluster.cli("user", "create", "onlooker", "--role", "viewer", check=False)
    reader = sign_in(open_page(cluster), "onlooker")
    reader.goto(page.url)
    expect(results(reader)).to_contain_text("status: completed")
    expect(reader.get_by_role("button", name="Run all").or_(results(reader).get_by_role("button"))).to_have_count(0)
