"""The checker, as people type."""

from playwright.sync_api import expect

from runtime.building import expr
from tests.browser.pages import axe_findings, box, card, draft_of, press, request_card, result, start_run
from tests.browser.panels import Editing


def expect_no_problems(page):
    expect(page.get_by_role("button", name="No problems")).to_be_visible()


def test_a_problem_shows_on_its_node_and_in_the_list_until_it_is_mended(cluster, page):
    Editing(cluster, page, "mistaken", {"a": {"input": expr("1 +")}})
    [problem] = draft_of(cluster, "mistaken")["problems"]
    expect(card(page, "a").get_by_title(problem["message"])).to_be_visible()
    press(page, "Run")
    page.get_by_role("complementary", name="Problems").get_by_text(problem["message"]).click()
    box(page, "Value").fill("1 + 1")
    expect_no_problems(page)
    expect(card(page, "a").get_by_title(problem["message"])).to_be_hidden()


def test_a_typo_shows_under_its_own_field_and_one_click_mends_it(cluster, page):
    nodes = {"a": {"input": {"total": 1}}, "b": {"input": {"fine": 1, "sum": expr("0")}, "colour": "red"}}
    flow = Editing(cluster, page, "typo", nodes, "a>b")
    panel = flow.select("b")
    box(page, "sum").fill("nodes.a.output.totl + 1")
    field = panel.locator(".field", has=box(page, "sum")).last
    expect(field).to_contain_text('There is no key "totl".')
    assert axe_findings(page) == []
    press(field, 'Change "totl" to "total"')
    press(panel.locator("footer"), 'Remove "colour"')

    expect(box(page, "sum")).to_have_text("nodes.a.output.total + 1")
    expect_no_problems(page)


def test_a_missing_argument_is_marked_on_its_own_field(cluster, page):
    call = {"type": "tool-call", "input": {"tool": "std/memory_get"}}
    panel = Editing(cluster, page, "absent", {"a": call}, permissions={"tools": [{"tool": "std/memory_get"}]}).select(
        "a"
    )
    expect(panel.locator(".field", has=box(page, "Key")).last).to_contain_text("This needs a value.")


def test_an_agent_with_no_model_says_so_before_it_runs(cluster, page):
    Editing(cluster, page, "modelless", {"a": {"type": "agent-request", "model": {"role": "poet"}}})
    expect(page.get_by_text("No model has the role poet.")).to_be_visible()


def test_an_unguarded_write_lights_its_path_and_takes_an_approval_that_holds_the_run(cluster, page):
    post = {"method": "POST", "url": f"{cluster.url}/healthz", "body": expr("nodes.model.output.reply")}
    nodes = {"model": {"type": "agent-request", "input": "Write"}, "post": {"type": "http", "input": post}}
    pins = {"model": {"steps": [{"output": {"reply": "A fine post"}}]}}
    Editing(
        cluster, page, "unguarded", nodes, "model>post", permissions={"hosts": [f"127.0.0.1:{cluster.port}"]}, pins=pins
    )
    page.get_by_role("button", name="1 warning").click()
    page.get_by_role("button", name="no person on the path").click()
    expect(page.locator(".react-flow [data-lit=true]").first).to_be_attached()
    press(page, "Insert an approval")
    expect_no_problems(page)
    expect(page.locator(".react-flow [data-lit=true]")).to_have_count(0)

    start_run(page)
    expect(request_card(page, "Allow post?")).to_contain_text("A fine post")
    press(page, "Decline")
    expect(result(page)).to_contain_text("false")
