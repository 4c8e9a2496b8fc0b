"""How a run stands, as a model reads it: its result, or what it waits for and what to do next."""

from functools import lru_cache
from uuid import UUID

from editor.inbox.models import Request
from editor.mcp.bounding import MOST_CHARACTERS, as_text, present, shortened
from editor.mcp.declaring import Call
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.runs.shapes import RunOut
from editor.runs.storage.reading import folded_state, last_seq
from runtime.language.data import JsonObject
from runtime.language.wording import excerpt

MOST_WAITS = 10
MOST_OUTPUT = MOST_CHARACTERS - 10_000

Waits = dict[str, JsonObject]
"""By a key that is new for each wait."""


def waits_of(call: Call, run: RunOut) -> Waits:
    """People first."""
    if run.status == "completed":
        return {}
    if run.kind == "playbook":
        return {} if run.ended_at else {"walker": {"report": "of the agent that walks this playbook"}}
    requests = Request.objects.visible_to(call.actor).filter(run=run.id, status="open").exclude(kind="notice")
    waits = {
        str(each.id): {
            "person": each.kind,
            "node": each.node,
            "title": excerpt(each.asked["title"], 200),
            "link": call.link("inbox", each.id),
        }
        for each in requests.order_by("seq")[:MOST_WAITS]
    }
    return waits | (_signals_and_timers(run.id, last_seq(run.id.hex)) if run.status == "waiting" else {})


@lru_cache(maxsize=256)
def _signals_and_timers(run_id: UUID, seq: int) -> Waits:
    """A caller who waits looks every second, and this changes only with the journal's last `seq`."""
    version_id, version_hash, setup = Run.objects.values_list("version_id", "version__hash", "setup").get(id=run_id)
    state, _ = folded_state(run_id.hex, plan_for(version_id, version_hash, setup["pins"]))
    waits = {}
    for step in state.steps.values():
        due, signal = (step.wait.due, step.wait.signal) if step.wait else (step.retry_due, None)
        if (due or signal) and not (step.request and step.request.is_open):
            waits[f"{step.id}.{step.opened}"] = present({"signal": signal, "node": step.node, "until": due})
    return waits


def show_run(call: Call, run: RunOut, waits: Waits) -> JsonObject:
    shown = {
        "run": str(run.id),
        "status": run.status,
        "outcome": run.outcome,
        "error": run.error and {"code": run.error.code, "message": shortened(run.error.message, 4000)},
        "waitingFor": list(waits.values())[:MOST_WAITS] or None,
        "next": _next(run, waits),
        "link": call.link("runs", run.id),
    }
    if len(as_text(run.output)) <= MOST_OUTPUT:
        return shown | {"output": run.output}
    # Under another name, since a cut output need not fit its schema.
    advice = "The output is too large to send whole. Read its parts with `run` get and `path`."
    return shown | {"next": advice, "outputBeginning": shortened(run.output, MOST_OUTPUT // 10)}


def _next(run: RunOut, waits: Waits) -> str | None:
    handle = f'"run":"{run.id}"'
    if run.ended_at:
        return f'See where it stopped with `run` {{"action":"steps",{handle}}}.' if run.error else None
    if run.kind == "playbook":
        return f'This is a walk. See its step with `playbook` {{"action":"step","walk":"{run.id}"}}.'
    if any("person" in wait for wait in waits.values()):
        told = "A person must answer, and you cannot do it for them. Give your user the link in `waitingFor`."
        return f'{told} Then get the result with `run` {{"action":"collect",{handle}}}. Do not start it again.'
    if signal := next((wait["signal"] for wait in waits.values() if "signal" in wait), None):
        return f'It waits for a signal: `run` {{"action":"signal",{handle},"name":{as_text(signal)},"payload":…}}.'
    return f'It is under way. Get the result with `run` {{"action":"collect",{handle}}}. Do not start it again.'
