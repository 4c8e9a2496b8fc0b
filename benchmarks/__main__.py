"""`python -m benchmarks`: Flowyard in both modes beside its peers, on a PostgreSQL and a Redis of their own."""

import argparse
import asyncio
import tempfile

import aiohttp

from benchmarks.flowyard import Flowyard, configure
from benchmarks.workloads import WORKLOADS, Contender, measure
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller
from tests.support.services import shared_postgres

TARGETS = (*MODES, "dbos", "langgraph")
COLUMNS = ("median ms", "runs/s", "transactions", "WAL kB", "stored kB")


async def report(contender: Contender, names: list[str]) -> None:
    for name in names:
        figures = await measure(contender, WORKLOADS[name])
        cells = (f"{figures[column]:.1f}" if column in figures else "" for column in COLUMNS)
        print(f"| {name} | {contender.name} | {' | '.join(cells)} |", flush=True)


async def on_flowyard(mode: str, names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, Cluster(mode, folder) as cluster:
        configure(server := Caller(cluster))
        async with aiohttp.ClientSession() as http:
            for writes in (False, True):
                await report(Flowyard(server, http, writes), names)


def on_dbos(names: list[str]) -> None:
    from benchmarks.peers.on_dbos import Dbos

    dbos = Dbos(shared_postgres().new_database())
    try:
        asyncio.run(report(dbos, names))
    finally:
        dbos.close()


async def on_langgraph(names: list[str]) -> None:
    from benchmarks.peers.on_langgraph import langgraph_on

    async with langgraph_on(shared_postgres().new_database()) as langgraph:
        await report(langgraph, names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS)
    parser.add_argument("--on", nargs="+", choices=TARGETS, default=TARGETS)
    options = parser.parse_args()
    print(f"| Workload | On | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 2)}")
    for target in options.on:
        # Ten times the size is there to show how Flowyard grows, and takes a peer many minutes.
        names = options.only or [name for name in WORKLOADS if target in MODES or WORKLOADS[name].size <= 1000]
        if target == "dbos":
            on_dbos(names)
        else:
            asyncio.run(on_langgraph(names) if target == "langgraph" else on_flowyard(target, names))


main()
