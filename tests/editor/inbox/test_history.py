import csv
import io
import json

from asgiref.sync import async_to_sync

from editor.inbox import rows
from editor.inbox.models import Request
from editor.runs.models import Run
from tests.support.documents import refusal


def exported(api, query):
    async def read(response):
        return b"".join([part async for part in response])

    return async_to_sync(read)(api.get(f"/inbox/history/export?{query}")).decode("utf-8-sig")


def test_who_decided_what_on_which_arguments_outlasts_the_run(api, ask, person, run):
    ann, request = person("ann"), ask("Refund?", quorum=2, tool="shop/refund", arguments={"amount": 5})
    api.post(f"{request}/answer", {"decision": "approve"})
    ann.post(f"{request}/comments", {"text": " Too much "})
    ann.post(f"{request}/answer", {"decision": "approve", "arguments": {"amount": 3}})
    api.post(f"{request}/answer", {"decision": "approve", "comment": "Fine"})
    Run.objects.update(status="completed")

    assert api.delete(f"/runs/{run.id}").status_code == 204

    entries = json.loads(exported(api, "format=json"))["items"]
    assert [[each[key] for key in ("by", "action", "arguments", "final", "comment")] for each in entries] == [
        ["operator", "approve", {"amount": 5}, False, None],
        ["ann", "comment", None, False, "Too much"],
        ["ann", "approve", {"amount": 3}, False, None],
        ["operator", "approve", {"amount": 3}, True, "Fine"],
    ]
    source = {"workflow": "refunds", "version": 1, "deployment": "live", "run": str(run.id), "tool": "shop/refund"}
    assert entries[-1].items() >= (source | {"edited": True, "proposed": {"amount": 5}}).items()
    assert [each["action"] for each in api.get("/inbox/history?by=ann").json()["items"]] == ["comment", "approve"]
    assert json.loads(exported(api, "format=json&until=2020-01-01")) == {"items": []}


def test_a_time_out_is_recorded_once_and_told_apart(api, ask, run):
    request = ask()

    assert [rows.expire(run.workspace_id, run.id.hex, 1) for _ in range(2)] == [True, True]

    assert refusal(api.post(f"{request}/answer", {"decision": "approve"})) == (409, "expired")
    assert [(each["action"], each["by"]) for each in api.get("/inbox/history").json()["items"]] == [("expire", None)]


def test_no_cell_of_the_csv_is_a_formula(api, ask):
    cells = {"=1+1": "'=1+1", "@x": "'@x", "\t-2": "'\t-2", "a;+b": "a;'+b", "a\n=b": "a\n'=b", 'Zoë, "Q"': 'Zoë, "Q"'}
    for title in cells:
        api.post(f"{ask(title)}/answer", {"decision": "decline", "comment": title})

    lines = list(csv.DictReader(io.StringIO(exported(api, "format=csv"), newline="")))

    assert [line["title"] for line in lines] == [line["comment"] for line in lines] == list(cells.values())


def test_an_export_goes_past_one_page(api, ask):
    ask(times=60)
    answers = [{"id": str(request.id), "decision": "approve"} for request in Request.objects.all()]
    api.post("/inbox/answers", {"answers": answers})

    assert len(json.loads(exported(api, "format=json"))["items"]) == len(exported(api, "").splitlines()) - 1 == 60
