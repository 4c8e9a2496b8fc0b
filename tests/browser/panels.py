"""What a person does in a node's panel."""

from playwright.sync_api import expect

from tests.browser.pages import card, create_workflow, draft_of, expect_saved, press
from tests.support.checking import graph


class Editing:
    """A workflow of its own, open in the editor."""

    def __init__(self, cluster, page, name, nodes, links="", **top):
        self.cluster, self.page, self.name = cluster, page, name
        written = graph(nodes, links)
        page.goto(create_workflow(cluster, name, written["nodes"], written["connections"], **top))

    def select(self, node):
        card(self.page, node).click()
        return self.page.get_by_role("complementary", name="Node")

    def open(self, node):
        press(self.select(node), "Expand panel")
        expect(column(self.page, "Upstream")).to_be_visible()

    @property
    def document(self):
        expect_saved(self.page)
        return draft_of(self.cluster, self.name)["document"]

    def node(self, id):
        return next(node for node in self.document["nodes"] if node["id"] == id)

    def patch(self, *operations):
        expect_saved(self.page)
        change = {"revision": draft_of(self.cluster, self.name)["revision"], "patch": operations}
        self.cluster.api().patch(f"/workflows/{self.name}/draft", json=change).raise_for_status()


def column(page, name):
    return page.get_by_role("region", name=name, exact=True)


def group(within, name):
    return within.get_by_role("group", name=name, exact=True)


def choose(within, label, option):
    within.get_by_role("combobox", name=label, exact=True).select_option(option)


def add_field(within, name, button="Add field"):
    """In a map of values or in a schema builder: the last button is the outermost."""
    within.get_by_role("button", name=button, exact=True).last.click()
    within.page.keyboard.type(name)
    within.page.keyboard.press("Enter")


def unfold(within, name):
    within.locator("summary").filter(has_text=name).first.click()
