"""The pages around the canvas."""

from playwright.sync_api import expect

from tests.browser.pages import (
    add_node,
    axe_findings,
    box,
    card,
    create_workflow,
    draft_of,
    expect_saved,
    press,
    sign_in,
)
from tests.browser.releasing import publish

SOURCE = "name: imported\ntitle: Importé\nstart: a\nnodes:\n  - {id: a, type: set}\n"
NODES = [{"id": "a", "type": "end"}]
SCRIPT_BUDGET = 500_000


def choose(page, menu, item):
    press(page, menu)
    page.get_by_role("menuitem", name=item).click()


def rows(page):
    return page.get_by_role("list", name="Workflows").get_by_role("link")


def drop(page, content):
    script = """(bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped.yaml"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
    }"""
    page.evaluate(script, list(content))


def test_files_are_imported_as_people_save_them_and_a_broken_one_is_refused(page, expected_errors):
    expected_errors += ["422", "409"]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/")
    expect(rows(page).first).to_be_visible()
    page.evaluate("navigator.clipboard.writeText('name: broken\\nname: twice')")
    page.keyboard.press("Control+v")
    press(page.get_by_role("dialog"), "Import")
    expect(page.get_by_role("alert")).to_contain_text("Line 2")

    saved_on_windows = SOURCE.replace("\n", "\r\n").encode("utf-8-sig")
    page.get_by_label("Choose or drop").set_input_files({"name": "a.YAML", "mimeType": "", "buffer": saved_on_windows})
    expect(box(page, "Source")).to_have_value(SOURCE)
    press(page.get_by_role("dialog"), "Import")
    expect(card(page, "a")).to_be_visible()
    with page.expect_download() as export:
        choose(page, "More", "Export YAML")
    assert export.value.path().read_text() == SOURCE

    page.go_back()
    expect(rows(page).first).to_have_text("Importé")
    drop(page, SOURCE.encode("cp1252"))
    expect(page.get_by_text("saved as UTF-8")).to_be_visible()
    drop(page, SOURCE.encode("utf-16"))
    press(page.get_by_role("dialog"), "Import")
    press(page, "Import a copy")
    expect(page.get_by_role("heading", name="Importé")).to_be_visible()
    assert page.url.endswith("/workflows/imported-2")


def test_workflows_are_found_by_words_and_category_and_recent_runs_are_listed(cluster, page):
    for name, category in (("invoice-in", "Finance"), ("invoice-out", "Sales"), ("payroll", "Finance")):
        create_workflow(cluster, name, NODES, title=name.title(), categories=[category])
    cluster.api().post("/workflows/payroll/runs?wait=30", json={}).raise_for_status()
    page.goto("/")
    expect(page.get_by_role("region", name="Recent runs").get_by_role("listitem").first).to_contain_text(
        "PayrollCompleted"
    )
    assert axe_findings(page) == []

    page.get_by_role("searchbox").fill("INVOICE")
    expect(rows(page)).to_have_text(["Invoice-In", "Invoice-Out"])
    press(page, "Finance 2")
    expect(rows(page)).to_have_text(["Invoice-In"])
    rows(page).click()
    page.go_back()
    expect(rows(page)).to_have_text(["Invoice-In"])
    page.get_by_role("searchbox").fill("nothing like it")
    press(page, "Clear the search")
    expect(rows(page).first).to_have_text("Payroll")


def test_a_workflow_is_duplicated_renamed_archived_restored_and_deleted(cluster, page):
    create_workflow(cluster, "original", NODES, title="Original")
    page.goto("/")
    choose(page, "More for Original", "Duplicate")
    choose(page, "More", "Rename")
    box(page, "Title").fill("Spare")
    box(page, "Name").fill("spare")
    expect(page.get_by_role("dialog")).to_contain_text("original-2 will stop working")
    press(page, "Rename")
    expect(page).to_have_url(f"{cluster.url}/workflows/spare")
    choose(page, "More", "Archive")
    press(page, "Restore")
    expect(page.get_by_text("This workflow is archived")).to_be_hidden()

    page.goto("/")
    choose(page, "More for Spare", "Archive")
    expect(rows(page).first).to_have_text("Original")
    page.get_by_role("radio", name="Archived").click()
    choose(page, "More for Spare", "Delete")
    press(page, "Delete")
    expect(page.get_by_text("Nothing is archived")).to_be_visible()
    assert cluster.api().get("/workflows/spare/draft").status_code == 404


def test_a_list_that_cannot_be_loaded_says_so_and_can_be_tried_again(page, expected_errors):
    expected_errors.append("net::ERR_FAILED")
    page.route("**/api/v1/workflows?*", lambda route: route.abort())
    page.goto("/")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.unroute("**/api/v1/workflows?*")
    press(page, "Try again")
    expect(rows(page).first).to_be_visible()


def test_a_copied_recipe_can_be_called_as_a_child_once_it_is_published(cluster, page):
    page.goto("/")
    press(page, "Copy Schedule a meeting")
    press(page, "Settings")
    box(page, "Title").fill("Our meetings")
    publish(page)
    expect(page.get_by_text("Published v1")).to_be_visible()
    copy = page.url.rpartition("/")[2]

    page.goto("/")
    press(page, "New workflow")
    box(page, "Title").fill("Parent")
    press(page, "Create")
    add_node(page, "Our meetings")
    expect_saved(page)
    [node] = draft_of(cluster, "parent")["document"]["nodes"]
    assert (node["type"], node["workflow"]) == ("child-workflow", copy)


def test_a_viewer_can_read_a_node_but_not_change_it(cluster, open_page):
    cluster.api("reader", "viewer")
    page = sign_in(open_page(cluster), "reader")
    page.goto("/workflows/schedule-meeting")
    card(page, "shortlist").click()
    expect(box(page, "Label")).to_be_disabled()
    expect(page.get_by_role("button", name="Add node")).to_have_count(0)


def test_the_theme_is_remembered_and_signing_out_ends_the_session(cluster, open_page):
    page = sign_in(open_page(cluster))
    press(page, "Dark theme")
    page.get_by_role("button", name="Account").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.goto("/inbox")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_canvas_opens_within_its_script_budget(page):
    page.goto("/workflows/schedule-meeting")
    expect(card(page, "extract")).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.toJSON())")
    assert 0 < sum(entry["encodedBodySize"] for entry in loaded if entry["name"].endswith(".js")) < SCRIPT_BUDGET
