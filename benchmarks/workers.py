"""`python -m benchmarks.workers`: throughput with one worker and with two, and the CPU that a run costs each part."""

import asyncio
import tempfile
from dataclasses import replace

import psutil

from benchmarks.client import new_client
from benchmarks.flowyard import Flowyard, configure
from benchmarks.measuring import measure
from benchmarks.workloads import WORKLOADS, Contender
from tests.support.cluster import Cluster
from tests.support.driving import Caller
from tests.support.services import shared_postgres

PARTS = ("web", "worker", "PostgreSQL", "Redis", "client")
# Long enough for each worker to have warmed up.
LOADS = {
    "10 steps": replace(WORKLOADS["throughput"], runs=2000),
    "100 steps": replace(WORKLOADS["100 steps"], runs=200, at_once=32),
}


def cpu_ms(cluster: Cluster) -> list[float]:
    postgres = psutil.Process(int((shared_postgres().folder / "data/postmaster.pid").read_text().split()[0]))
    named = {name: psutil.Process(process.pid) for name, process in cluster.processes.items()}
    parts = (
        [named["web"]],
        [process for name, process in named.items() if name.startswith("worker")],
        [postgres, *postgres.children()],
        [child for child in psutil.Process().children() if child.name() == "redis-server"],
        [psutil.Process()],
    )
    return [sum(sum(process.cpu_times()[:2]) for process in part) * 1000 for part in parts]


async def report(server: Caller, workers: int) -> None:
    cluster, headers = server.cluster, {"Authorization": server.api.headers["Authorization"]}
    async with new_client(base_url=f"{cluster.url}/api/v1/", headers=headers) as http:
        contender = Contender("Flowyard", Flowyard(server, http, "").prepare, None)
        for name, load in LOADS.items():
            for form, one_run in (await contender.prepare(load)).items():
                before, rate = cpu_ms(cluster), (await measure(contender, one_run, load))["runs/s"]
                runs = load.runs + load.warm_up_runs
                costs = (f"{(now - then) / runs:.2f}" for now, then in zip(cpu_ms(cluster), before, strict=True))
                print(f"| {name}, {form} | {workers} | {rate:.0f} | {' | '.join(costs)} |", flush=True)


def main() -> None:
    print(f"| Workload | Workers | runs/s | {' | '.join(f'{part} ms' for part in PARTS)} |\n|{'---|' * 8}")
    with tempfile.TemporaryDirectory() as folder, Cluster("distributed", folder) as cluster:
        configure(server := Caller(cluster))
        asyncio.run(report(server, 1))
        cluster.start("worker-2")
        asyncio.run(report(server, 2))


if __name__ == "__main__":
    main()
