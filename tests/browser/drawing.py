"""Small graphs, and gestures on the canvas."""

import itertools

from playwright.sync_api import expect

from tests.browser.pages import card, create_workflow, draft_of, expect_saved, track

_FAULTS = """() => {
    const boxOf = (element) => element.getBoundingClientRect();
    const cards = [...document.querySelectorAll(".card:not(.frame), .frame > header")].map(boxOf);
    const isIn = ({ x, y }, box) => box.left + 1 < x && x < box.right - 1 && box.top + 1 < y && y < box.bottom - 1;
    const crossing = [...document.querySelectorAll(".link-line")].filter((line) => {
        const [length, toScreen] = [line.getTotalLength(), line.getScreenCTM()];
        for (let along = 4; along < length - 4; along += 12) {
            const point = line.getPointAtLength(along).matrixTransform(toScreen);
            if (cards.some((box) => isIn(point, box))) return true;
        }
    });
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const overlapping = cards.filter((a) => cards.some((b) => meet(a, b)));
    return [...crossing.map((line) => line.closest("[data-id]").dataset.id), ...overlapping.map(() => "overlap")];
}"""
# The view moves two frames after what asked for it, so a place that is measured sooner is wrong when the pointer comes.
_VIEW_AT_REST = """async () => {
    const view = () => document.querySelector(".react-flow__viewport")?.style.transform;
    for (let still = 0, last = view(); still < 4; last = view()) {
        await new Promise(requestAnimationFrame);
        still = view() === last ? still + 1 : 0;
    }
}"""


def sets(*ids):
    return [{"id": id, "type": "set"} for id in ids]


def chain(*ids):
    return [{"from": source, "to": target} for source, target in itertools.pairwise(ids)]


def open_canvas(page, cluster, name, nodes, connections=(), **more):
    page.goto(create_workflow(cluster, name, nodes, connections, **more))
    expect(card(page, nodes[0]["id"])).to_be_visible()
    expect(page.locator(".react-flow")).to_have_css("opacity", "1")


def saved(page, cluster):
    expect_saved(page)
    return draft_of(cluster, page.url.partition("/workflows/")[2].partition("?")[0])["document"]


def wiring(graph):
    return {" ".join(str(part).lower() for part in connection.values()) for connection in graph.get("connections", [])}


def drawing_faults(page):
    """Connections that pass through a card, and cards that lie on others."""
    return page.evaluate(_FAULTS)


def head(page, node):
    return card(page, node).locator("header")


def outlet(page, node, route="next"):
    return card(page, node).locator(f"[data-handleid={route}]")


def selected(page):
    return page.locator(".react-flow__node.selected")


def middle(locator, right=0, down=0):
    locator.wait_for(state="attached")
    locator.page.evaluate(_VIEW_AT_REST)
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 6, start[1] + 6)
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def point_at_track(page, source, route, target):
    page.mouse.move(*middle(track(page, source, route, target).locator(".link-line")))


def keys(page, *shortcuts):
    for shortcut in shortcuts:
        page.keyboard.press(shortcut)


def is_inside(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    sides = (("x", "width"), ("y", "height"))
    return all(b[at] <= a[at] and a[at] + a[size] <= b[at] + b[size] for at, size in sides)
