"""`python -m benchmarks`: Flowyard in both modes beside its peers, on a PostgreSQL and a Redis of their own."""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.contest import HEADING, N8N_TARGETS, TARGETS, take_turn
from benchmarks.slow_server import slow_server
from benchmarks.workloads import WORKLOADS, Bench
from tests.support.services import shared_postgres


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=["idle", *WORKLOADS])
    parser.add_argument("--on", nargs="+", choices=[*TARGETS, *N8N_TARGETS])
    parser.add_argument("--n8n", type=Path, help="n8n's program, with the Node.js that it needs on PATH")
    parser.add_argument("--json", type=Path, help="a file for the figures, which `benchmarks.chart` reads")
    options = parser.parse_args()
    rows = []
    print(HEADING, flush=True)
    with slow_server() as slow_url:
        for target in options.on or [*TARGETS, *(N8N_TARGETS if options.n8n else ())]:
            bench = Bench(shared_postgres().new_database(), slow_url)
            # A process for each, so that a library's memory is its own.
            with ProcessPoolExecutor(1, get_context("spawn")) as apart:
                rows += apart.submit(take_turn, target, bench, options.only, options.n8n).result()
    if options.json:
        options.json.write_text(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
