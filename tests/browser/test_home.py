"""The pages around the canvas."""

from playwright.sync_api import expect

from tests.browser.pages import add_node, box, card, draft_of, expect_saved, press, sign_in

SOURCE = "name: imported\ntitle: Imported by file\nstart: a\nnodes:\n  - {id: a, type: set}\n"
SCRIPT_BUDGET = 500_000


def test_a_file_is_imported_and_deleted_and_a_broken_one_is_refused_with_its_line(cluster, page, expected_errors):
    expected_errors.append("422")
    page.goto("/")
    press(page, "Import")
    box(page, "Source").fill("name: broken\nname: twice")
    press(page.get_by_role("dialog"), "Import")
    expect(page.get_by_role("alert")).to_contain_text("Line 2")

    saved_on_windows = SOURCE.replace("\n", "\r\n").encode("utf-8-sig")
    page.get_by_label("Choose or drop").set_input_files({"name": "a.YAML", "mimeType": "", "buffer": saved_on_windows})
    expect(box(page, "Source")).to_have_value(SOURCE)
    press(page.get_by_role("dialog"), "Import")
    expect(card(page, "a")).to_be_visible()

    page.get_by_role("link", name="Workflows").first.click()
    press(page, "More for Imported by file")
    page.get_by_role("menuitem", name="Delete").click()
    press(page, "Delete")
    expect(page.get_by_text("Imported by file")).to_have_count(0)
    assert cluster.api().get("/workflows/imported/draft").status_code == 404


def test_a_copied_recipe_can_be_called_as_a_child_once_it_is_published(cluster, page):
    page.goto("/")
    press(page, "Copy Schedule a meeting")
    press(page, "Settings")
    box(page, "Title").fill("Our meetings")
    press(page, "Publish")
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
    press(page, "Account")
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
