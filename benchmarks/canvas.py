"""`python -m benchmarks.canvas`: how soon the editor shows a workflow, and how smoothly it pans and drags."""

import argparse
import itertools
import statistics
import tempfile

from playwright.sync_api import BrowserContext, Page, Request, sync_playwright

from tests.browser.drawing import chain, middle
from tests.browser.pages import card, create_workflow, sign_in
from tests.support.cluster import Cluster
from tests.support.services import chromium

ALL_SHOWN = """(count) => document.querySelectorAll(".react-flow__node").length === count
    && document.querySelectorAll(".link-line").length === count - 1
    && getComputedStyle(document.querySelector(".react-flow")).opacity === "1" """
NEXT_PAINT = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
RECORD_FRAMES = """() => {
    const times = (window.frameTimes = []);
    const note = (time) => window.frameTimes === times && times.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
}"""
TAKE_FRAMES = "() => { const times = window.frameTimes; window.frameTimes = null; return times; }"
COLUMNS = {50: 10, 500: 25}


def create_chain(cluster: Cluster, count: int) -> str:
    ids = [f"n{number}" for number in range(count)]
    values = [0, *({"expr": f"nodes.{id}.output.n + 1"} for id in ids[:-1])]
    nodes = [{"id": id, "type": "set", "label": f"Add {n}", "input": {"n": values[n]}} for n, id in enumerate(ids)]
    layout = {id: [number % COLUMNS[count] * 300, number // COLUMNS[count] * 200] for number, id in enumerate(ids)}
    return create_workflow(cluster, f"chain-{count}", nodes, chain(*ids), layout=layout)


def open_cold(context: BrowserContext, path: str, count: int) -> tuple[Page, float, float]:
    """The page, the milliseconds until all of it was painted, and the kB of script that it fetched."""
    page, requests = context.new_page(), list[Request]()
    context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(path, wait_until="commit")
    page.wait_for_function(ALL_SHOWN, arg=count, polling=20)
    painted = page.evaluate(NEXT_PAINT)
    scripts = [request for request in requests if request.url.endswith(".js")]
    return page, painted, sum(script.sizes()["responseBodySize"] for script in scripts) / 1000


def p95_frame(page: Page, start: tuple[float, float], moving: str) -> float:
    """While the pointer is dragged from `start` in 60 steps, which must move that card."""
    page.wait_for_timeout(1000)
    before = middle(card(page, moving))
    page.mouse.move(*start)
    page.mouse.down()
    page.evaluate(RECORD_FRAMES)
    page.mouse.move(start[0] + 180, start[1] + 120, steps=60)
    times = page.evaluate(TAKE_FRAMES)
    page.mouse.up()
    assert middle(card(page, moving)) != before, "The gesture moved nothing."
    gaps = sorted(later - earlier for earlier, later in itertools.pairwise(times))
    return gaps[int(len(gaps) * 0.95)]


def report_gestures(page: Page, label: str, dragged: str) -> None:
    x, y = middle(card(page, dragged))
    gap = card(page, dragged).bounding_box()["height"]
    report(f"Pan, {label}, p95 frame", p95_frame(page, (x, y - gap), dragged), "ms")
    report(f"Drag, {label}, p95 frame", p95_frame(page, middle(card(page, dragged)), dragged), "ms")


def report(name: str, figure: float, unit: str) -> None:
    print(f"| {name} | {figure:.0f} {unit} |", flush=True)


def measure(context: BrowserContext, cluster: Cluster, repeat: int) -> None:
    for count in COLUMNS:
        path, times = create_chain(cluster, count), []
        for _ in range(repeat):
            for earlier in context.pages:
                earlier.close()
            page, painted, script = open_cold(context, path, count)
            times.append(painted)
        report(f"Open {count} nodes, cold", statistics.median(times), "ms")
    report("Script fetched, compressed", script, "kB")
    report_gestures(page, "all 500 nodes in view", "n262")
    page.keyboard.press("Control+f")
    page.get_by_role("combobox").fill("Add 137")
    page.keyboard.press("Enter")
    page.wait_for_timeout(1000)
    report_gestures(page, "500 nodes at full size", "n137")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=5, help="openings of each size, of which the median is given")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Cluster("embedded", folder) as cluster, sync_playwright() as driver:
        cluster.api()
        browser = driver.chromium.launch(executable_path=chromium())
        # Playwright polls with eval, which the content security policy refuses.
        context = browser.new_context(base_url=cluster.url, viewport={"width": 1600, "height": 900}, bypass_csp=True)
        sign_in(context.new_page())
        print("| Measure | Flowyard |\n|---|---|")
        measure(context, cluster, options.repeat)


if __name__ == "__main__":
    main()
