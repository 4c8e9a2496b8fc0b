"""Schedules that fire every minute while the faults go on."""

import asyncio
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tests.chaos.patience import STUCK_SECONDS
from tests.chaos.record import Record

NAMES = ("one", "two", "three")
MINUTE = timedelta(minutes=1)


def first_firing():
    """In the past, so that even a short run of the harness has some."""
    return datetime.now(UTC).replace(second=0, microsecond=0) - 2 * MINUTE


async def stop(client, first):
    """Returns a record for each run that they started, and what is wrong with the firings."""
    minutes = range((datetime.now(UTC) - first) // MINUTE + 1)
    due = {f"{name} at {(first + minute * MINUTE).isoformat()}" for name in NAMES for minute in minutes}
    with suppress(TimeoutError):
        async with asyncio.timeout(STUCK_SECONDS):
            while not due <= {record.ticket for record in await _records(client)}:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
    for name in NAMES:
        await client.call("DELETE", f"/deployments/scheduled/triggers/{name}")
    records = await _records(client)
    fired = Counter(record.ticket for record in records)
    wrong = sorted(firing for firing in due | fired.keys() if fired[firing] != 1)
    return records, [f"schedule {firing} fired {fired[firing]} times" for firing in wrong]


async def _records(client):
    async with asyncio.timeout(STUCK_SECONDS):
        return [await _record_of(client, run["id"]) for run in await client.every("/runs", workflow="scheduled")]


async def _record_of(client, run_id):
    while not (events := (await client.get(f"/runs/{run_id}/events", limit=1))["items"]):  # noqa: ASYNC110
        await asyncio.sleep(0.2)
    return Record(events[0]["input"]["ticket"], "scheduled", run_id)
