"""Two workers, a collector and JSON logs, watched as an operator would."""

import json
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import psycopg
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from runtime.building import Flow, expr
from tests.support.driving import entry, flow_with_tools, ok
from tests.support.services import wait_until

PAYLOAD = "a customer's private words"


class Collecting(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200 if self.path == "/v1/traces" else 404)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Collecting) as collector:
        collector.bodies = []
        threading.Thread(target=collector.serve_forever, args=(0.01,), daemon=True).start()
        yield collector
        collector.shutdown()


@pytest.fixture(scope="module")
def environment(collector):
    return {
        "FLOWYARD_LEASE_SECONDS": "2",
        "FLOWYARD_LOG_FORMAT": "json",
        "FLOWYARD_METRICS_TOKEN": "scraper",
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}",
        "OTEL_BSP_SCHEDULE_DELAY": "50",
        "no_proxy": "127.0.0.1",
    }


@pytest.fixture(scope="module")
def mode():
    return "distributed"


def get(server, path):
    return httpx2.get(f"{server.cluster.url}{path}", headers={"Authorization": "Bearer scraper"}, trust_env=False)


def metric(server, name, **labels):
    samples = (
        each for family in text_string_to_metric_families(get(server, "/metrics").text) for each in family.samples
    )
    (value,) = (each.value for each in samples if (each.name, each.labels) == (f"flowyard_{name}", labels))
    return value


def spans_of(collector, run):
    batches = (
        batch for body in list(collector.bodies) for batch in ExportTraceServiceRequest.FromString(body).resource_spans
    )
    spans = (span for batch in batches for scope in batch.scope_spans for span in scope.spans)
    return {span.name: span for span in spans if facts_of(span)["flowyard.run.id"] == run["id"]}


def facts_of(span):
    return {each.key: each.value.string_value or each.value.int_value for each in span.attributes}


@pytest.fixture(scope="module")
def handed_over(running, tmp_path_factory):
    """A run that one worker began, and that another ended after the first had stopped."""
    cluster, body = running.cluster, Flow().add("ask", "user-input", input={"title": PAYLOAD})
    flow = flow_with_tools().add("pay", "tool-call", input=entry(PAYLOAD)).then("each", "map", items=[1], body=body)
    flow.then("break", "code", source="def main(input):\n    raise ValueError(input)", input=expr("input.note"))
    run = running.start(flow, {"ledger": str(tmp_path_factory.mktemp("ledger") / "it"), "note": PAYLOAD})
    cluster.start("worker-2")
    cluster.processes["worker"].send_signal(signal.SIGTERM)
    assert cluster.processes.pop("worker").wait() == 0
    cluster.parts = ("web", "worker-2", "scheduler")
    ok(running.answer(running.requests(run)[0], "submit", value=PAYLOAD))
    assert PAYLOAD in running.ended(run)["error"]["message"]
    return run


def test_metrics_add_up_over_workers_and_outlast_them(server, handed_over):
    wait_until(lambda: metric(server, "runs_ended_total", status="failed") == 1, "the second worker's report")

    assert metric(server, "calls_total", kind="tool", result="finished") == 1
    assert metric(server, "call_seconds_count", kind="tool") == 1
    assert [metric(server, "steps_ended_total", status=each) for each in ("finished", "failed")] == [3, 1]
    assert metric(server, "processes", role="worker", state="lost") == 0


def test_a_run_is_one_trace_with_a_span_for_each_step_and_none_of_its_data(collector, handed_over):
    names = {handed_over["workflow"], "pay", "each", "ask", "break"}
    wait_until(lambda: spans_of(collector, handed_over).keys() == names, "the spans")
    spans = spans_of(collector, handed_over)

    parents = {name: span.parent_span_id for name, span in spans.items()}
    root = spans[handed_over["workflow"]].span_id
    assert parents == {handed_over["workflow"]: b"", "ask": spans["each"].span_id} | dict.fromkeys(
        ("pay", "each", "break"), root
    )
    assert len({span.trace_id for span in spans.values()}) == 1
    assert (
        facts_of(spans["pay"]).items()
        >= {"gen_ai.tool.name": "ledger/write", "flowyard.node.type": "tool-call"}.items()
    )
    assert (spans["break"].status.message, spans["pay"].status.code) == ("code", 0)
    assert spans["ask"].start_time_unix_nano < spans["ask"].end_time_unix_nano <= spans["break"].start_time_unix_nano
    assert b"private" not in b"".join(collector.bodies)


def test_json_logs_name_the_run_and_hold_none_of_its_data(server, handed_over):
    def lines():
        text = server.cluster.log("worker") + server.cluster.log("worker-2")
        return [json.loads(line) for line in text.splitlines() if line != "The worker is ready."]

    wait_until(lambda: "run.failed" in [line.get("event") for line in lines()], "the last line")

    about = [
        (line["event"], line.get("code")) for line in lines() if "event" in line and line["run_id"] == handed_over["id"]
    ]
    assert (about[0], about[-2:]) == (("run.started", None), [("step.failed", "code"), ("run.failed", "code")])
    assert "private" not in str(lines())


def test_the_scheduler_applies_retention_on_postgresql(server):
    ok(server.api.post("/files", files={"file": ("note.txt", b"note")}))
    ended, waiting = (server.start(flow_with_tools().add("a", kind)) for kind in ("end", "user-input"))
    with psycopg.connect(server.cluster.env["DATABASE_URL"]) as database:
        aged = "created_at = created_at - interval '9 days', ended_at = ended_at - interval '9 days'"
        database.execute(f"UPDATE runs_run SET {aged} WHERE id IN (%s, %s)", [ended["id"], waiting["id"]])

    ok(server.api.put("/retention", json={"runDays": 7}))

    wait_until(lambda: ok(server.api.get("/retention"))["appliedAt"], "the scheduler's round")
    assert [server.api.get(f"/runs/{run['id']}").status_code for run in (ended, waiting)] == [404, 200]


def test_a_worker_that_is_alive_but_hears_nothing_is_noticed_until_it_hears_again(server):
    def states():
        return [
            each["state"]
            for each in ok(server.api.get("/operations"))["server"]["processes"]
            if each["role"] == "worker"
        ]

    wait_until(lambda: get(server, "/readyz").is_success, "readiness")

    server.cluster.redis.stop()
    try:
        wait_until(lambda: states() == ["stalled"], "the worker to show as stalled")
        assert "no-worker" in get(server, "/readyz").json()["codes"]
        status = server.cluster.cli(
            "status", env={"FLOWYARD_TOKEN": server.api.headers["Authorization"][7:]}, check=False
        )
        assert (status.returncode, "No worker is reading the queue." in status.stdout) == (1, True)
    finally:
        server.cluster.redis.start()

    wait_until(lambda: get(server, "/readyz").is_success, "readiness")


def test_with_no_collector_named_opentelemetry_is_not_even_imported():
    source = """
import sys
from editor.operations import tracing
with tracing.exporting_spans():
    assert tracing.trace_of(None) is None
assert not [name for name in sys.modules if name.startswith("opentelemetry")]
"""
    subprocess.run([sys.executable, "-c", source], env={}, check=True)
