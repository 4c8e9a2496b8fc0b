"""`python -m benchmarks.wide`: every list, page and command, on a small installation and on a large one."""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import Page, sync_playwright

from benchmarks.wide import reading
from benchmarks.wide.installation import SIZES, Specimens, fill
from tests.browser.pages import sign_in
from tests.support.cluster import MODES, ROOT, Cluster
from tests.support.driving import Caller, ok
from tests.support.services import chromium

Timings = Iterator[tuple[str, list[float]]]
_LAST_RESPONSE = """() => {
    const entries = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
    return Math.max(...entries.map((entry) => entry.responseEnd));
}"""


def _milliseconds(action: Callable[[], object], times: int) -> list[float]:
    def once() -> float:
        began = time.perf_counter()
        action()
        return (time.perf_counter() - began) * 1000

    return [once() for _ in range(times)]


def time_api(server: Caller, specimens: Specimens) -> Timings:
    for name, address in reading.api_reads(ok(server.api.get("/openapi.json")), specimens):
        statuses = set()
        times = _milliseconds(lambda: statuses.add(server.api.get(address).status_code), 6)  # noqa: B023
        assert max(statuses) < 500, address
        if statuses == {200}:
            yield f"GET {name}", times


def time_commands(server: Caller, specimens: Specimens) -> Timings:
    token = {"FLOWYARD_TOKEN": server.api.headers["Authorization"].removeprefix("Bearer ")}
    for name, arguments in reading.commands(specimens, str(ROOT / "examples/schedule-meeting.yaml")).items():
        yield f"flowyard {name}", _milliseconds(partial(server.cluster.cli, *arguments, env=token), 4)


def time_pages(server: Caller, specimens: Specimens) -> Timings:
    """Until the last of what the page asks for has come."""

    def load(page: Page, path: str) -> float:
        assert page.goto(path, wait_until="networkidle").ok, path
        return page.evaluate(_LAST_RESPONSE)

    with sync_playwright() as driver:
        page = sign_in(driver.chromium.launch(executable_path=chromium()).new_page(base_url=server.cluster.url))
        for name, path in reading.pages(specimens).items():
            yield f"Page: {name}", [load(page, path) for _ in range(3)]


PARTS = {"api": time_api, "commands": time_commands, "pages": time_pages}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", choices=MODES, default="embedded")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options, cells = parser.parse_args(), defaultdict(list)
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder, Cluster(options.on, folder) as cluster:
            specimens = fill(server := Caller(cluster), SIZES[size])
            for part in options.only:
                for name, (first, *later) in PARTS[part](server, specimens):
                    cells[name].append(f"{first:.0f} | {statistics.median(later):.0f}")
    print(f"| ms | {' | '.join(f'{size}, first | {size}, then' for size in options.sizes)} |")
    print(f"|---{'|---|---' * len(options.sizes)}|")
    for name, figures in cells.items():
        print(f"| {name} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
