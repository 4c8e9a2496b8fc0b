"""With the parts apart, one of them freezes, restarts or forgets while the others go on."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import redis

from runtime.building import Flow, expr
from tests.chaos.installation import seed
from tests.support.driving import entry, flow_with_tools, held_write, ok
from tests.support.services import shared_postgres, wait_until
from tests.support.web_server import Page, WebServer


@pytest.fixture(scope="module")
def environment():
    return {"FLOWYARD_LEASE_SECONDS": "2", "FLOWYARD_ALLOWED_NETWORKS": "127.0.0.1"}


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


def test_a_worker_frozen_inside_a_transaction_does_not_keep_its_runs_row_locked(server, ledger):
    cluster = server.cluster
    flow = flow_with_tools().add("held", "tool-call", input=entry("held", hold=True), onUnknown="retry")
    run = server.start(flow, ledger.input, wait=0)
    ledger.wait_for("held")
    waiting = "SELECT 1 FROM pg_locks WHERE relation = 'runs_commit'::regclass AND NOT granted"

    # The last commit has updated the run's row, and so locked it, when it comes to the journal's table.
    with psycopg.connect(cluster.env["DATABASE_URL"]) as database:
        database.execute("LOCK runs_commit IN SHARE MODE")
        ledger.release()
        wait_until(lambda: database.execute(waiting).fetchone(), "the last commit")
        cluster.processes["worker"].send_signal(signal.SIGSTOP)
    try:
        cluster.start("worker-2")
        assert server.ended(run)["status"] == "completed"
    finally:
        cluster.processes["worker"].send_signal(signal.SIGCONT)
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


def test_two_schedulers_send_each_notification_once_and_take_over_from_one_that_died_sending(server):
    cluster, desks, may_answer = server.cluster, [f"desk-{number}" for number in range(60)], threading.Event()
    cluster.start("scheduler-2")
    asking = server.deploy(flow_with_tools().add("ask", "user-input", assignees=expr("input")))

    def answer(received):
        return Page(status=204) if "slow" not in received.path or may_answer.wait() else None

    def all_are_sent():
        return not database.execute("SELECT 1 FROM inbox_outbox WHERE due_at IS NOT NULL").fetchone()

    with WebServer(answer) as web, psycopg.connect(cluster.env["DATABASE_URL"], autocommit=True) as database:
        seed(cluster, host=web.host, desks=[*desks, "slow"])
        server.start(asking, desks)
        wait_until(lambda: len(web.requests) >= len(desks) and all_are_sent(), "the messages")
        assert sorted(each.path for each in web.requests) == sorted(f"/messages/{desk}" for desk in desks)

        web.requests.clear()
        server.start(asking, ["slow"])
        wait_until(lambda: web.requests, "the slow message")
        cluster.kill("scheduler", "scheduler-2")
        may_answer.set()
        database.execute("UPDATE inbox_outbox SET due_at = now() WHERE due_at IS NOT NULL")  # The claim runs out.
        cluster.start("scheduler")
        wait_until(all_are_sent, "the repeat")

    assert len(web.requests) > 1
    assert len({each.headers["webhook-id"] for each in web.requests}) == 1


def test_a_redis_that_hangs_holds_no_request_up_for_good(server):
    name = server.deploy(flow_with_tools().add("z", "end", input="done"))

    with server.cluster.redis.frozen():
        run = server.start(name, wait=0)

    assert server.at_rest(run)["output"] == "done"
