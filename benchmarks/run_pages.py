"""`python -m benchmarks.run_pages`: the list and dashboard at 100,000 runs, and the page of a 10,000-step run."""

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.canvas import NEXT_PAINT, RECORD_FRAMES, TAKE_FRAMES, report
from runtime.building import expr
from tests.browser.inspecting import counting, part, slider
from tests.browser.pages import card, run_status, sign_in
from tests.browser.releasing import listed
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller, flow_with_tools, ok
from tests.support.services import chromium

MONTH = timedelta(days=29)


def multiply(count: int) -> None:
    """Inside the installation: copies its one run's row over the last month. One in 1,000 has failed."""
    import django

    django.setup()
    from django.db import connection

    from editor.runs.models import Run

    first, now, draw = Run.objects.values().get(), datetime.now(UTC), random.Random(1)

    def copy(number: int) -> Run:
        began = now - MONTH * (1 - number / count)
        ended = began + timedelta(seconds=draw.lognormvariate(0, 1))
        own = {"id": uuid4(), "created_at": began, "ended_at": ended, "spent_usd": draw.random() / 100}
        ending = {} if number % 1000 else {"status": "failed", "outcome": None}
        return Run(**first | own | ending | {"search_text": f"order-{number}- {first['search_text']}"})

    Run.objects.bulk_create(map(copy, range(1, count)), batch_size=2000)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # As autovacuum would have, while they came in.


def median_ms(server: Caller, path: str, queries: list[dict]) -> float:
    times = []
    for query in queries:
        began = time.perf_counter()
        ok(server.api.get(path, params=query))
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def time_lists(server: Caller, page: Page, count: int) -> None:
    name = server.deploy(flow_with_tools().add("z", "end", input=expr("input")))
    server.start(name, {"note": "Please leave the parcel with a neighbour. " * 3})
    settings = {"DJANGO_SETTINGS_MODULE": "editor.settings"}
    seeding = [sys.executable, "-c", f"from benchmarks.run_pages import multiply; multiply({count})"]
    subprocess.run(seeding, env=server.cluster.env | settings, check=True)
    long_ago = {"until": (datetime.now(UTC) - MONTH * 0.9).isoformat()}
    for label, query in {
        "first page": {},
        "a page near the end": {"cursor": ok(server.api.get("/runs", params=long_ago))["next"]},
        "a deployment's failures": {"deployment": name, "status": "failed"},
        "running, of which there are none": {"status": "running"},
        "a common word": {"q": "parcel"},
        "a word of the oldest run": {"q": "order-1-"},
        "an outcome that none has": {"outcome": "lost"},
    }.items():
        report(f"List of {count:,} runs: {label}", median_ms(server, "/runs", [query] * 5), "ms")
    dashboard = f"/deployments/{name}/dashboard"
    report(f"Dashboard of {count:,} runs", median_ms(server, dashboard, [{"span": "month"}] * 3), "ms")
    page.goto("/runs")
    expect(listed(page, "Runs")).to_have_count(50)
    report("Open the list in the browser", page.evaluate(NEXT_PAINT), "ms")


def p95_frame(page: Page) -> float:
    gaps = sorted(later - earlier for earlier, later in itertools.pairwise(page.evaluate(TAKE_FRAMES)))
    return gaps[int(len(gaps) * 0.95)]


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
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--steps", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Cluster(options.on, folder) as cluster, sync_playwright() as driver:
        server = Caller(cluster).configure_ledger()
        browser = driver.chromium.launch(executable_path=chromium())
        page = sign_in(browser.new_page(base_url=cluster.url, viewport={"width": 1600, "height": 900}))
        print(f"| Measure | Flowyard, {options.on} |\n|---|---|")
        time_lists(server, page, options.runs)
        time_long_run(server, page, options.steps)


if __name__ == "__main__":
    main()
