import hmac
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.driving import ok
from tests.support.triggers import workflow

ORDER = {
    "type": "object",
    "required": ["count"],
    "properties": {
        "count": {"type": "integer"},
        "code": {"type": "string"},
        "rush": {"type": "boolean"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "scan": {"type": "object", "format": "file"},
    },
}


def test_racing_duplicates_start_one_run_and_equal_bodies_start_two(rig, http):
    hook = rig.trigger(workflow(), type="webhook")

    def post(_):
        return http.post(hook["address"], json={"n": 1}, headers={"Idempotency-Key": "one"})

    with ThreadPoolExecutor(12) as threads:
        replies = list(threads.map(post, range(12)))
    others = [http.post(hook["address"], json={"n": 1}).json()["run"] for _ in range(2)]

    assert sorted(reply.status_code for reply in replies) == [200] * 11 + [202]
    assert [run["id"] for run in rig.runs(hook)] == [*{reply.json()["run"] for reply in replies}, *others]
    assert sorted(rig.statuses(hook)) == ["duplicate"] * 11 + ["started"] * 3


def test_forms_take_the_types_of_the_schema_and_files_become_references(rig, http):
    hook = rig.trigger(workflow(inputSchema=ORDER), type="webhook", reply="json")
    fields = {"count": "3", "code": "007", "rush": "on", "tags": "a"}

    form = ok(http.post(hook["address"], data=fields))
    multipart = ok(http.post(hook["address"], data=fields, files={"scan": ("ü.pdf", b"%PDF", "application/pdf")}))

    scan = multipart.pop("scan")
    assert form == multipart == {"count": 3, "code": "007", "rush": True, "tags": ["a"]}
    assert (scan["name"], rig.api.get(f"/files/{scan['fileId']}").content) == ("ü.pdf", b"%PDF")


@pytest.mark.parametrize("kind", ["application/json; charset=utf-8", "application/x-www-form-urlencoded"])
def test_json_is_read_with_a_byte_order_mark_and_as_curl_labels_it(rig, http, kind):
    hook = rig.trigger(workflow(), type="webhook", reply="json")
    body = '{"name": "Zoë"}\r\n'.encode("utf-8-sig")

    assert ok(http.post(hook["address"], content=body, headers={"Content-Type": kind})) == {"name": "Zoë"}


def test_bad_input_is_refused_by_field_before_a_run_or_a_file_exists(rig, http):
    hook = rig.trigger(workflow(inputSchema=ORDER), type="webhook")
    stored = set(rig.cluster.data.rglob("files/*/*"))

    wrong = http.post(hook["address"], data={"count": "many"}, files={"scan": ("a.txt", b"never kept")})
    broken = http.post(hook["address"], content="{", headers={"Content-Type": "application/json"})
    huge = http.post(hook["address"], content=b" " * (8 * 2**20 + 1))

    assert [reply.status_code for reply in (wrong, broken, huge)] == [422, 400, 413]
    assert 'count: "many" is not of type "integer"' in rig.deliveries(hook)[0]["reason"] == wrong.json()["detail"]
    assert (rig.statuses(hook), rig.runs(hook)) == (["refused"] * 3, [])
    assert set(rig.cluster.data.rglob("files/*/*")) == stored


def test_a_stripe_event_is_verified_filtered_mapped_and_known_again_by_its_id(rig, http):
    settings = {"when": {"expr": "event.body.type == 'paid'"}, "input": {"order": {"expr": "event.body.order"}}}
    flow = workflow(output="[input, context.user, run.trigger]")
    hook = rig.trigger(flow, type="webhook", signature="stripe", signingSecret="whsec_a", **settings)

    def post(secret=b"whsec_a", **event):
        body, now = json.dumps({"id": "evt_1", "type": "paid", "order": 7} | event), int(time.time())
        signature = hmac.digest(secret, f"{now}.{body}".encode(), "sha256").hex()
        headers = {"Stripe-Signature": f"t={now},v1={signature}", "Content-Type": "application/json"}
        return http.post(hook["address"], content=body, headers=headers)

    replies = [post(secret=b"other"), post(), post(pending=2), post(id="evt_2", type="created")]

    assert [reply.status_code for reply in replies] == [401, 202, 200, 200]
    assert rig.statuses(hook) == ["refused", "started", "duplicate", "ignored"]
    assert rig.output(replies[1].json()["run"]) == [{"order": 7}, "webhook:main", "webhook"]


def test_html_from_a_run_is_sandboxed_and_a_failure_tells_nothing(rig, http):
    hook = rig.trigger(workflow(output="input.page"), type="webhook", reply="html")

    page, failed = http.post(hook["address"], json={"page": "<h1>Hi</h1>"}), http.post(hook["address"], json={})

    assert (page.text, page.headers["Content-Type"]) == ("<h1>Hi</h1>", "text/html; charset=utf-8")
    assert page.headers["Content-Security-Policy"].startswith("sandbox;")
    assert (failed.status_code, failed.json()["detail"]) == (500, "The run did not complete.")


def test_a_run_that_waits_is_acknowledged_without_an_output(rig, http):
    hook = rig.trigger(workflow({"id": "wait", "type": "await-signal", "signal": "go"}), type="webhook", reply="json")

    assert http.post(hook["address"], json={}).status_code == 202


def test_pausing_disabling_and_rotating_each_stop_deliveries(rig, http):
    hook = rig.trigger(workflow(), type="webhook")

    rig.pause(hook)
    assert http.post(hook["address"]).status_code == 503
    assert "paused" in rig.deliveries(hook)[0]["reason"]
    rig.pause(hook, False)
    rig.trigger(hook["deployment"], type="webhook", enabled=False)
    assert http.post(hook["address"]).status_code == 403
    rig.trigger(hook["deployment"], type="webhook")
    rotated = ok(rig.api.post(f"{rig.path_of(hook)}/rotate"))
    assert (http.post(hook["address"]).status_code, http.post(rotated["address"]).status_code) == (404, 202)


@pytest.mark.parametrize("rig", ["embedded"], indirect=True)
def test_the_command_line_sets_tests_lists_and_deletes(rig, tmp_path):
    name, file = rig.deployed(workflow(inputSchema=ORDER)), tmp_path / "hook.yaml"
    file.write_bytes("type: webhook\r\n\r\nsignature: github\r\n".encode("utf-8-sig"))
    env = {"FLOWYARD_TOKEN": rig.api.headers["Authorization"].split()[1], "SECRET": "shared"}

    def cli(*arguments, check=True):
        return rig.cluster.cli("triggers", *arguments, env=env, check=check)

    made = json.loads(cli("set", name, "ci", file, "--secret-from", "SECRET", "--json").stdout)
    assert (made["settings"]["signature"], made["problem"]) == ("github", None)
    assert "count" in cli("test", name, "ci", check=False).stderr
    assert "The run is" in cli("test", name, "ci", "--sample", "{count: 1}").stdout
    assert [line.split()[2] for line in cli("deliveries", name, "ci").stdout.splitlines()[1:]] == ["started", "refused"]
    assert made["address"] in cli().stdout
    cli("delete", name, "ci")
    assert rig.api.get(rig.path_of(made)).status_code == 404
