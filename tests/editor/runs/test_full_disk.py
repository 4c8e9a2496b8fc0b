"""SQLite's writer commits in groups, and a full disk can undo a whole group."""

import asyncio
import threading

import pytest
from django.db import connection

from editor.db.calls import in_database, sql
from editor.db.writer import write

pytestmark = pytest.mark.django_db(transaction=True)


async def in_one_group(*functions):
    """Each one's result or error."""
    is_busy, may_go = threading.Event(), threading.Event()
    blocking = asyncio.create_task(write(lambda: is_busy.set() or may_go.wait()))
    await asyncio.to_thread(is_busy.wait)
    writes = asyncio.gather(*map(write, functions), return_exceptions=True)
    await asyncio.sleep(0)
    may_go.set()
    await blocking
    return await writes


def note(size):
    sql("INSERT INTO notes VALUES (zeroblob(%s))", size)


def overflow():
    connection.connection.execute("PRAGMA max_page_count = 1")
    try:
        note(50_000_000)
    finally:
        connection.connection.execute(f"PRAGMA max_page_count = {2**30}")


async def test_a_write_that_a_neighbours_full_disk_undid_is_not_reported_as_stored():
    await write(sql, "CREATE TABLE notes (body BLOB)")
    try:
        outcomes = await in_one_group(lambda: note(1), overflow, lambda: note(2))
        stored = await in_database(lambda: sql("SELECT length(body) FROM notes").fetchall())
    finally:
        await write(sql, "DROP TABLE notes")

    assert stored == []
    assert [type(outcome).__name__ for outcome in outcomes] == ["OperationalError"] * 3
