"""Staying responsive, judged by how much is redrawn and not by the clock."""

from playwright.sync_api import expect

from tests.browser.drawing import chain, drag, middle, saved, sets
from tests.browser.pages import box, card, create_workflow

WATCH_CARDS = """() => {
    window.redrawn = new Set();
    const note = ({ target }) => {
        const node = (target.closest ? target : target.parentElement)?.closest(".react-flow__node");
        if (node) window.redrawn.add(node.dataset.id);
    };
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver((changes) => changes.forEach(note)).observe(document.querySelector(".react-flow"), everything);
}"""


def test_dragging_and_typing_among_hundreds_of_nodes_leave_the_others_undrawn(cluster, page):
    ids = [f"n{number}" for number in range(300)]
    layout = {id: [number % 20 * 300, number // 20 * 200] for number, id in enumerate(ids)}
    page.goto(create_workflow(cluster, "hundreds", sets(*ids), chain(*ids), layout=layout))
    expect(page.locator(".react-flow")).to_have_css("opacity", "1")
    page.mouse.click(*middle(card(page, "n145")))
    expect(box(page, "Label")).to_be_visible()
    start = middle(card(page, "n145"))
    page.evaluate(WATCH_CARDS)

    drag(page, start, (start[0], start[1] + 12))
    box(page, "Label").press_sequentially("Moved")

    draft = saved(page, cluster)
    assert (draft["nodes"][145]["label"], draft["layout"]["n145"] != layout["n145"]) == ("Moved", True)
    redrawn = page.evaluate("[...window.redrawn]")
    # A few may still have been coming into view.
    assert "n145" in redrawn
    assert len(redrawn) < page.locator(".react-flow__node").count() / 3
