"""`python -m benchmarks.long_run`: the page of a 10,000-step run."""

import argparse
import random
import statistics
import tempfile
import time

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.canvas import NEXT_PAINT, RECORD_FRAMES, p95_frame, report
from tests.browser.inspecting import counting, part, slider
from tests.browser.pages import card, run_status, sign_in
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller, ok
from tests.support.services import chromium


def median_ms(server: Caller, path: str, queries: list[dict]) -> float:
    times = []
    for query in queries:
        began = time.perf_counter()
        ok(server.api.get(path, params=query))
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def time_long_run(server: Caller, page: Page, steps: int) -> None:
    run = server.start(counting(steps // 2), wait=600)
    state = f"/runs/{run['id']}/state"
    report(f"State at the end of {steps:,} steps, cold", median_ms(server, state, [{}]), "ms")
    moments = random.Random(1).sample(range(1, 3 * steps), 30)
    report("State at any moment", median_ms(server, state, [{"at": at} for at in moments]), "ms")
    page.goto(f"/runs/{run['id']}")
    run_status(page).get_by_text("Completed").wait_for()
    report(f"Open the page of {steps:,} steps, all loaded", page.evaluate(NEXT_PAINT), "ms")
    box = slider(page).bounding_box()
    page.mouse.move(box["x"] + box["width"] - 7, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    for label, share in (("back", 0.1), ("forward", 0.9)):
        page.evaluate(RECORD_FRAMES)
        page.mouse.move(box["x"] + share * box["width"], y, steps=60)
        report(f"Scrub {label}, p95 frame", p95_frame(page), "ms")
    page.mouse.up()
    expect(part(page, "State")).to_contain_text("last")
    card(page, "keep").click()
    page.get_by_role("tree").hover()
    page.evaluate(RECORD_FRAMES)
    for _ in range(60):
        page.mouse.wheel(0, -120)
    report("Scroll the timeline, p95 frame", p95_frame(page), "ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", choices=MODES, default="embedded")
    parser.add_argument("--steps", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Cluster(options.on, folder) as cluster, sync_playwright() as driver:
        server = Caller(cluster).configure_ledger()
        browser = driver.chromium.launch(executable_path=chromium())
        page = sign_in(browser.new_page(base_url=cluster.url, viewport={"width": 1600, "height": 900}))
        print(f"| Measure | Flowyard, {options.on} |\n|---|---|")
        time_long_run(server, page, options.steps)


if __name__ == "__main__":
    main()
