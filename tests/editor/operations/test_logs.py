import asyncio
import io
import json
import logging
from uuid import uuid4

import pytest

from editor.operations.json_lines import JsonLines
from editor.operations.logs import about_run
from editor.runs import api as runs_api
from tests.support.documents import document, publish

logger = logging.getLogger("any.library")


@pytest.fixture
def lines(caplog):
    caplog.handler.setFormatter(JsonLines())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


async def test_whoever_logs_while_a_run_is_driven_names_it_but_not_afterwards(lines):
    run_id, ended = uuid4(), asyncio.Event()

    async def pooled_session():
        logger.warning("during")
        await ended.wait()
        logger.warning("after")

    with about_run(run_id.hex):
        session = asyncio.create_task(pooled_session())
        await asyncio.sleep(0)
    ended.set()
    await session

    assert [line.get("run_id") for line in lines()] == [str(run_id), None]


def test_a_record_is_one_line_with_its_traceback_and_no_strangers_extras(lines):
    logger.error("two\nlines", exc_info=ValueError("why"), extra={"data": "a task's arguments"})

    (line,) = lines()
    assert line.keys() == {"time", "level", "logger", "message", "traceback"}
    assert (line["level"], line["message"], line["traceback"]) == ("error", "two\nlines", "ValueError: why")


def test_a_request_that_fails_names_its_run(transactional_db, api, lines, monkeypatch):
    monkeypatch.setattr(runs_api.services, "delete_run", lambda *_: 1 / 0)
    api.client.raise_request_exception = False

    run_id = uuid4()

    assert api.delete(f"/runs/{run_id}").status_code == 500
    assert [line["run_id"] for line in lines()] == [str(run_id)]


def test_a_webhook_that_answers_503_does_not_put_its_key_in_the_log(transactional_db, api, client, monkeypatch):
    (console,) = [handler for handler in logging.root.handlers if handler.name == "console"]
    monkeypatch.setattr(console, "stream", log := io.StringIO())
    publish(api, document("one"))
    api.put("/deployments/live", {"workflow": "one"})
    address = api.put("/deployments/live/triggers/it", {"type": "webhook"}).json()["address"]
    api.patch("/deployments/live", {"paused": True})

    assert client.post(address, {}, content_type="application/json").status_code == 503
    assert "/webhook/[redacted]" in log.getvalue()
    assert address.rpartition("/")[2] not in log.getvalue()
