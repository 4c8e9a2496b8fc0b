"""`python -m benchmarks.canvas`: how soon an editor shows a workflow, and how smoothly it pans and drags."""

import argparse
import itertools
import statistics
from pathlib import Path

from playwright.sync_api import Locator, Page, Request, sync_playwright

from benchmarks.editors import Editor, flowyard_editor, n8n_editor
from tests.browser.drawing import middle
from tests.support.services import chromium

NEXT_PAINT = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
RECORD_FRAMES = """() => {
    const times = (window.frameTimes = []);
    const note = (time) => window.frameTimes === times && times.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
}"""
TAKE_FRAMES = "() => { const times = window.frameTimes; window.frameTimes = null; return times; }"
COLUMNS = {50: 10, 500: 25}


def open_cold(editor: Editor, path: str, count: int) -> tuple[Page, float, float]:
    """The page, the milliseconds until all of it was painted, and the kB of script that it fetched."""
    page, requests = editor.context.new_page(), list[Request]()
    editor.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(path, wait_until="commit")
    page.wait_for_function(editor.all_shown, arg=count, polling=20, timeout=120_000)
    painted = page.evaluate(NEXT_PAINT)
    scripts = [request for request in requests if request.url.endswith(".js")]
    return page, painted, sum(script.sizes()["responseBodySize"] for script in scripts) / 1000


def p95_frame(page: Page) -> float:
    """Since `RECORD_FRAMES`."""
    gaps = sorted(later - earlier for earlier, later in itertools.pairwise(page.evaluate(TAKE_FRAMES)))
    return gaps[int(len(gaps) * 0.95)]


def gesture(moving: Locator, *, above: float, button: str) -> float:
    """Drags the pointer in 60 steps from that far above the card's middle, which must move the card."""
    page = moving.page
    page.wait_for_timeout(2000)
    x, y = before = middle(moving)
    page.mouse.move(x, y - above)
    page.mouse.down(button=button)
    page.evaluate(RECORD_FRAMES)
    page.mouse.move(x + 180, y - above + 120, steps=60)
    slow_frame = p95_frame(page)
    page.mouse.up(button=button)
    assert middle(moving) != before, "The gesture moved nothing."
    return slow_frame


def report(name: str, figure: float, unit: str) -> None:
    print(f"| {name} | {figure:.0f} {unit} |", flush=True)


def measure(editor: Editor, repeat: int) -> None:
    for count, columns in COLUMNS.items():
        path, times = editor.create_chain(count, columns), []
        for _ in range(repeat):
            for earlier in editor.context.pages:
                earlier.close()
            page, painted, script = open_cold(editor, path, count)
            times.append(painted)
        report(f"{editor.name}: open {count} nodes, cold", statistics.median(times), "ms")
    report(f"{editor.name}: script fetched, compressed", script, "kB")
    card = page.locator(editor.cards).nth(262)
    panning = gesture(card, above=card.bounding_box()["height"], button=editor.pan_button)
    report(f"{editor.name}: pan 500 nodes, p95 frame", panning, "ms")
    report(f"{editor.name}: drag among 500 nodes, p95 frame", gesture(card, above=0, button="left"), "ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=5, help="openings of each size, of which the median is given")
    parser.add_argument("--n8n", type=Path, help="n8n's program, with the Node.js that it needs on PATH")
    options = parser.parse_args()
    with sync_playwright() as driver:
        # No name resolves, so neither editor can fetch anything from elsewhere.
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(executable_path=chromium(), args=[only_loopback])
        print("| Measure | Result |\n|---|---|")
        for opening in [flowyard_editor(browser), *([n8n_editor(browser, options.n8n)] if options.n8n else [])]:
            with opening as editor:
                measure(editor, options.repeat)


if __name__ == "__main__":
    main()
