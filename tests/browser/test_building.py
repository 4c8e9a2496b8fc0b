"""The meeting example, built on an empty canvas with no YAML and no API call, and then run."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from runtime.language.loader import read_document
from tests.browser.drawing import drawing_faults, keys, outlet, saved, wiring
from tests.browser.pages import add_node, box, card, choose, press, request_card, result, sign_in, start_run
from tests.browser.panels import add_field, group
from tests.support.cluster import Cluster
from tests.support.model_server import ModelServer, call

EXAMPLE = read_document(Path(__file__).parents[2] / "examples/schedule-meeting.yaml").data
NODES = {node["id"]: node for node in EXAMPLE["nodes"]}
SCRIPT = [
    call("ask_user", question="Who should be invited?"),
    {"title": "Design review", "attendees": ["team@example.com"], "date": "2031-03-04", "minutes": 30},
    {"choice": 1, "message": "How about the second free time?"},
]


def pick(within, label, option):
    within.get_by_role("combobox", name=label, exact=True).first.select_option(option)


def enter(within, label, value):
    """Where two fields have the label, the first."""
    if isinstance(value, dict):
        [(mode, value)] = value.items()
        pick(within, f"Mode of {label}", mode)
    box(within, label).first.fill(value)


def enter_fields(panel, label, values):
    pick(panel, f"Mode of {label}", "Fields")
    for name, value in values.items():
        add_field(group(panel, label), name)
        enter(panel, name, value)


def declare(within, label, kinds):
    for name, kind in kinds.items():
        add_field(group(within, label), name)
        pick(within, f"Type of {name}", kind)


def name_it(page, id):
    """Names the node that was just added, and gives its panel."""
    panel = page.get_by_role("complementary", name="Node")
    box(panel, "Label").first.fill(NODES[id]["label"])
    box(panel, "Id").fill(id)
    keys(page, "Enter")
    expect(card(page, id)).to_contain_text(NODES[id]["label"])
    return panel


def build_the_questioning(page):
    add_node(page, "Agent")
    panel = name_it(page, "extract")
    enter(panel, "Instructions", NODES["extract"]["prompt"])
    enter(panel, "Message", NODES["extract"]["input"])
    panel.get_by_role("radio", name="None").click()
    declare(panel, "Reply schema", {"title": "Text", "attendees": "List", "date": "Date", "minutes": "Whole number"})

    outlet(page, "extract", "final").click()
    choose(page, "calendar/get_availability")
    enter(name_it(page, "availability"), "Date", NODES["availability"]["input"]["arguments"]["date"])
    panel.get_by_role("spinbutton", name="Days").fill("14")

    card(page, "extract").click()
    outlet(page, "extract", "ask").click()
    choose(page, "User input")
    name_it(page, "ask")


def build_the_proposal(page):
    card(page, "availability").click()
    add_node(page, "Code")
    panel = name_it(page, "shortlist")
    enter_fields(panel, "Input", NODES["shortlist"]["input"])
    enter(panel, "Python", NODES["shortlist"]["source"])

    add_node(page, "Agent")
    enter(name_it(page, "propose"), "Instructions", NODES["propose"]["prompt"])
    enter_fields(panel, "Message", NODES["propose"]["input"])
    panel.get_by_role("radio", name="None").click()
    declare(panel, "Reply schema", {"choice": "Whole number", "message": "Text"})


def build_the_booking(page):
    add_node(page, "Approval")
    panel, request = name_it(page, "review"), NODES["review"]["input"]
    enter(panel, "Title", request["title"])
    enter(panel, "Details", request["details"])
    pick(panel, "Tool", "calendar/create_event")
    for name, value in request["arguments"].items():
        enter(group(panel, "Arguments"), name.title(), value)

    add_node(page, "Condition")
    enter(name_it(page, "approved"), "When", NODES["approved"]["when"])
    add_node(page, "calendar/create_event")
    enter(name_it(page, "create"), "Arguments", NODES["create"]["input"]["arguments"])
    add_node(page, "End")
    enter_fields(name_it(page, "respond"), "Output", NODES["respond"]["input"])

    press(page, "Close panel")
    for source, route, target in (("review", "declined", "Approved?"), ("approved", "false", "Respond")):
        keys(page, "Control+f")
        choose(page, source, NODES[source]["label"])
        keys(page, "c")
        choose(page, f"on {route} {target}", target)
    keys(page, "Escape", "t")


def gist(node):
    """Without the finer limits of the example's schemas, and the names that it gives to its tools."""
    given = {key: value for key, value in node.get("input", {}).items() if key != "tool"}
    fields = list(node.get("replySchema", {}).get("properties", {}))
    return node | {"input": given, "replySchema": fields, "schema": None}


@pytest.mark.timeout(300)
def test_the_meeting_workflow_is_built_by_mouse_and_keyboard_and_books_a_meeting(tmp_path, open_page):
    with (
        ModelServer(SCRIPT) as model,
        Cluster("embedded", tmp_path, {"OPENAI_API_KEY": "a-key-for-tests", "OPENAI_BASE_URL": model.url}) as cluster,
        open_page(cluster) as page,
    ):
        cluster.api()
        press(sign_in(page), "New workflow")
        box(page, "Title").fill("Book a meeting")
        press(page, "Create")
        press(page, "Settings")
        declare(page, "Input schema", {"request": "Text"})
        build_the_questioning(page)
        build_the_proposal(page)
        build_the_booking(page)

        built = saved(page, cluster)
        assert {node["id"]: gist(node) for node in built["nodes"]} == {id: gist(node) for id, node in NODES.items()}
        assert wiring(built) == wiring(EXAMPLE) - {"propose review"} | {"propose final review"}
        page.reload()
        expect(page.get_by_role("button", name="No problems")).to_be_visible()
        assert drawing_faults(page) == []

        start_run(page, {"Request": "Set up a design review"})
        question = request_card(page, "Question: Who should be invited?")
        question.get_by_role("textbox").fill("team@example.com")
        press(question, "Send answer")
        press(request_card(page, "Approval: Book “Design review”?"), "Approve")
        expect(result(page)).to_contain_text("“Design review” is booked for 2031-03-04")
        assert "SUMMARY:Design review" in (cluster.data / "examples/calendar.ics").read_text()
