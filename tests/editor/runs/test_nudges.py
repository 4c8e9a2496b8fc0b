import json

import pytest

from editor import celery


@pytest.fixture
def queue():
    """On the embedded broker. No worker runs in this process."""
    with celery.app.connection_for_read() as connection, connection.SimpleQueue("runs") as queue:
        queue.clear()
        yield queue


def test_a_nudge_is_a_runs_id_as_json_and_is_never_held_by_the_broker(queue):
    celery.nudge("a-run")

    message = queue.get(timeout=30)
    assert (message.content_type, message.headers["eta"]) == ("application/json", None)
    assert json.loads(message.body)[:2] == [["a-run"], {}]
    assert list(celery.app.conf.accept_content) == ["json"]
