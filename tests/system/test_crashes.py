"""Processes are killed. The tool's own ledger says what really happened."""

import pytest

from runtime.building import expr
from tests.support.driving import entry, flow_with_tools, held_write, ok
from tests.support.services import wait_until


@pytest.fixture(scope="module")
def environment():
    return {"FLOWYARD_LEASE_SECONDS": "2"}


def test_killing_everything_while_a_run_waits_loses_nothing(server, ledger):
    flow = flow_with_tools().add("before", "tool-call", input=entry("before")).then("ask", "user-input")
    flow.then("after", "tool-call", input=entry(expr("nodes.ask.output"))).then(
        "z", "end", input=expr("nodes.before.output")
    )
    run = server.start(flow, ledger.input)
    (request,), journal = server.requests(run), server.events(run)

    server.cluster.kill()
    server.cluster.start()

    assert (server.requests(run), server.events(run)) == ([request], journal)
    ok(server.answer(request, "submit", value="answered"))
    assert server.at_rest(run)["output"] == {"note": "before"}
    assert ledger.notes == ["before", "answered"]


def test_killing_everything_during_a_write_gives_a_request_and_not_a_second_write(server, ledger):
    run = server.start(held_write(retry={"attempts": 3}), ledger.input, wait=0)
    ledger.wait_for("held")

    server.cluster.kill()
    server.cluster.start()

    assert server.at_rest(run)["status"] == "waiting"
    (request,) = server.requests(run)
    assert (request["kind"], request["tool"], request["arguments"]["note"]) == ("in-doubt", "ledger/write", "held")
    ok(server.answer(request, "done", value={"note": "checked by hand"}))
    assert server.at_rest(run)["output"] == {"note": "checked by hand"}
    assert ledger.notes == ["before", "held", "after"]


def test_a_timer_that_fell_due_while_everything_was_down_fires(server):
    flow = flow_with_tools().add("ask", "approval", timeout="1.5s").then("late", "end", route="timeout", input="late")
    flow.add("z", "end").connect("ask", "z", route="approved").connect("ask", "z", route="declined")
    run = server.start(flow)
    (request,) = server.requests(run)

    server.cluster.kill()
    server.cluster.start()

    assert server.ended(run)["output"] == "late"
    assert server.answer(request, "approve").json()["code"] == "expired"


def test_sigterm_sees_a_write_through_and_leaves_nothing_in_doubt(server, ledger):
    cluster = server.cluster
    run = server.start(held_write(), ledger.input, wait=0)
    ledger.wait_for("held")

    cluster.processes[cluster.worker].terminate()
    wait_until(lambda: "Finishing" in cluster.log(cluster.worker), "the worker to drain")
    ledger.release()
    assert cluster.processes.pop(cluster.worker).wait(30) == 0
    assert ledger.notes == ["before", "held"]
    cluster.start()

    assert server.at_rest(run)["status"] == "completed"
    assert ledger.notes == ["before", "held", "after"]


def test_a_run_that_keeps_killing_its_worker_fails_visibly(server, ledger):
    cluster = server.cluster
    run = server.start(held_write(onUnknown="retry"), ledger.input, wait=0)

    for sent in range(1, 5):
        wait_until(lambda sent=sent: ledger.notes.count("held") == sent, "the write to be sent again")
        cluster.kill(cluster.worker)
        cluster.start()

    assert server.ended(run)["error"]["code"] == "stalled"
    assert len({each["key"] for each in ledger.entries if each["note"] == "held"}) == 1
    assert [request["kind"] for request in server.requests(run)] == ["in-doubt"]
