"""With the parts apart, one of them freezes, restarts or forgets while the others go on."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from runtime.building import Flow, expr
from tests.support.driving import entry, flow_with_tools, held_write, ok
from tests.support.services import shared_postgres, wait_until


@pytest.fixture(scope="module")
def environment():
    return {"FLOWYARD_LEASE_SECONDS": "2"}


@pytest.fixture(scope="module")
def mode():
    return "distributed"


def test_a_frozen_worker_is_fenced_out_and_its_late_result_settles_the_doubt(server, ledger):
    cluster = server.cluster
    run = server.start(held_write(), ledger.input, wait=0)
    ledger.wait_for("held")

    cluster.processes["worker"].send_signal(signal.SIGSTOP)
    cluster.start("worker-2")
    wait_until(lambda: server.requests(run), "the in-doubt request")
    ledger.release()
    cluster.processes["worker"].send_signal(signal.SIGCONT)

    assert server.ended(run)["output"] == {"note": "held"}
    assert (ledger.notes, server.requests(run)) == (["before", "held", "after"], [])
    cluster.kill("worker-2")


def test_flushing_redis_loses_no_run_or_answer(server):
    name = server.deploy(flow_with_tools().add("ask", "user-input").then("z", "end", input=expr("nodes.ask.output")))
    answered = server.start(name)
    server.cluster.kill("worker")
    queued = server.start(name, wait=0)
    ok(server.answer(server.requests(answered)[0], "submit", value="kept"))

    redis.from_url(server.cluster.redis.url).flushall()
    server.cluster.start()

    assert (server.at_rest(answered)["output"], server.at_rest(queued)["status"]) == ("kept", "waiting")


def test_runs_are_accepted_while_redis_is_down_and_go_on_when_it_is_back(server):
    name = server.deploy(flow_with_tools().add("z", "end", input="done"))

    server.cluster.redis.stop()
    run = server.start(name, wait=0)
    server.cluster.redis.start()

    assert server.at_rest(run)["output"] == "done"


def test_a_writes_result_outlasts_a_restart_of_postgresql(server, ledger):
    run = server.start(held_write(), ledger.input, wait=0)
    ledger.wait_for("held")

    shared_postgres().stop()
    ledger.release()
    shared_postgres().start()

    ledger.wait_for("after")
    assert server.ended(run)["status"] == "completed"
    assert ledger.notes == ["before", "held", "after"]


def test_two_workers_share_parallel_answers_without_stranding_or_repeating(server, ledger):
    server.cluster.start("worker-2")
    body = Flow().add("pay", "tool-call", input=entry(expr("item | string"), "risky"))
    run = server.start(
        flow_with_tools().add("each", "map", items=list(range(30)), concurrency=30, body=body), ledger.input
    )

    with ThreadPoolExecutor(8) as people:
        assert all(
            answer.is_success
            for answer in people.map(lambda each: server.answer(each, "approve"), server.requests(run))
        )

    assert server.at_rest(run)["status"] == "completed"
    assert sorted(map(int, ledger.notes)) == list(range(30))
    server.cluster.kill("worker-2")
