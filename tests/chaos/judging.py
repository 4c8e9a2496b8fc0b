"""Each rule compares one run's record with what the tool server's ledger holds, and yields what is wrong."""

from collections import Counter
from itertools import pairwise

from tests.chaos.workflows import CHAIN, ITEMS, RESENT_UNASKED

OWNERS_OF_A_STALLED_RUN = 4
ALWAYS_WRITTEN = {
    "chain": CHAIN,
    "limited": CHAIN,
    "branches": ("beside", "woken"),
    "signals": range(ITEMS),
    "scheduled": ("fired",),
}


def judge(record, writes):
    if record.trouble:
        return [record.trouble]
    rules = (no_write_repeated, only_approved_payments, the_right_writes, nothing_accepted_is_lost, the_right_ending)
    return [*(problem for rule in rules for problem in rule(record, writes)), *trace_equals_journal(record)]


def no_write_repeated(record, writes):
    chosen = Counter(answer.note for answer in record.accepted("retry"))
    unasked = sum(event["node"] == RESENT_UNASKED for event in record.events("call.started"))
    for note, times in Counter(write.note for write in writes).items():
        allowed = unasked if note.endswith(f"/{RESENT_UNASKED}") else 1 + chosen[note]
        if times > allowed:
            yield f"write repeated: {note} arrived {times} times, of which {allowed} were chosen"
        if len({write.key for write in writes if write.note == note}) > 1:
            yield f"write repeated: {note} arrived under different idempotency keys"


def only_approved_payments(record, writes):
    approved = {(answer.note, answer.body["arguments"]["amount"]) for answer in record.accepted("approve")}
    for write in writes:
        if write.amount is not None and (write.note, write.amount) not in approved:
            yield f"write without approval: {write.note} of {write.amount}"


def the_right_writes(record, writes):
    due = {f"{record.ticket}/{what}" for what in ALWAYS_WRITTEN.get(record.workflow, ())}
    due |= {answer.note for answer in record.accepted("approve")}
    if record.workflow == "approval" and not record.accepted("approve", "decline"):
        due.add(f"{record.ticket}/late")
    due -= {f"{record.ticket}/{number}" for number in record.signals_after_cancel}
    written = list(dict.fromkeys(write.note for write in writes))
    if extra := set(written) - due:
        yield f"write not called for: {sorted(extra)}"
    if record.status == "completed" and (missing := due - set(written)):
        yield f"write lost: the run completed without {sorted(missing)}"
    if record.workflow == "signals" and written != sorted(written):
        yield f"signals out of order: {written}"


def nothing_accepted_is_lost(record, _):
    accepted = [answer for answer in record.answers if answer.is_accepted]
    heard = {event["answer"].get("comment") for event in record.events("request.answered")}
    settled = {event["step"] for event in record.events("request.closed") if event["reason"] == "settled"}
    for answer in accepted:
        # A late result may overtake the answer to a doubt, and a doubt may outlive a run that was stopped.
        is_moot = answer.request["step"] in settled or record.status != "completed"
        if answer.body["comment"] not in heard and not (answer.request["kind"] == "in-doubt" and is_moot):
            yield f"answer lost: {answer.body}"
    if refused := heard - {answer.body["comment"] for answer in accepted}:
        yield f"refused answer acted on: {sorted(refused)}"
    if len({answer.request["id"] for answer in accepted}) < len(accepted):
        yield "two answers accepted for one request"
    received = [event["payload"] for event in record.events("signal.received")]
    if set(record.signals) - set(received) or len(set(received)) < len(received):
        yield f"signal lost or repeated: {record.signals} accepted, {received} received"


def the_right_ending(record, _):
    last = record.journal[-1] if record.journal else {}
    if last.get("type") != f"run.{record.status}":
        yield f"run lost: its caller was told {record.status}, and its journal ends with {last}"
    elif record.status == "failed" and _has_stalled(record):
        return
    elif record.is_cancelled is not None and record.is_cancelled != (record.status == "cancelled"):
        yield f"wrong ending: {record.status}, and {'a' if record.is_cancelled else 'no'} cancel was accepted"
    elif record.status == "failed" and not (last["error"]["code"] == "in-doubt" and record.accepted("fail")):
        yield f"wrong ending: nobody chose to fail it, yet {last['error']}"


def _has_stalled(record):
    """Owner after owner died with it, none having finished anything or brought it to a wait."""
    owners = 0
    for event in record.journal:
        if event.get("error", {}).get("code") == "stalled":
            return owners >= OWNERS_OF_A_STALLED_RUN
        if event["type"].endswith(".finished") or event["type"] == "run.waiting":
            owners = int(event["type"] != "run.waiting")
        owners += event["type"] in ("run.started", "run.resumed")
    return False


def trace_equals_journal(record):
    if [event["seq"] for event in record.journal] != list(range(1, len(record.journal) + 1)):
        yield "the journal has a gap or a repeat"
    if record.trace is not None and record.trace != record.journal:
        yield f"trace differs: a websocket was sent {len(record.trace)} events, of the journal's {len(record.journal)}"


def drains_left_no_doubt(record, writes, drained):
    """`drained` gives the moment at which each sender that got SIGTERM exited."""
    sends = Counter(event["step"] for event in record.events("call.started"))
    doubts = {
        each["step"]: each["at"] for each in record.events("request.opened") if each["request"]["kind"] == "in-doubt"
    }
    for write in writes:
        step = int(write.key.rpartition("-")[2])
        # With more sends than one, the doubt may be about another sender's.
        if write.sender in drained and sends[step] == 1 and doubts.get(step, "") > drained[write.sender]:
            yield f"left in doubt: {write.note}, by {write.sender}, which was drained"


def stalled_by_kills_alone(record, kills):
    """For embedded mode, where nothing else takes a run from its owner. `kills` are moments."""
    if _has_stalled(record):
        if (
            count := sum(record.journal[0]["at"] < at < record.journal[-1]["at"] for at in kills)
        ) < OWNERS_OF_A_STALLED_RUN:
            yield f"stalled without cause: the server was killed {count} times in its life"


def figures(record, writes):
    """How much there was to judge."""
    requests = Counter(event["request"]["kind"] for event in record.events("request.opened"))
    closed = Counter(event["reason"] for event in record.events("request.closed"))
    return +Counter(
        {
            f"runs {record.status}": 1,
            "runs failed as stalled": _has_stalled(record),
            "runs taken over": sum(
                before["type"] not in ("run.waiting", "run.released") and event["type"] == "run.resumed"
                for before, event in pairwise(record.journal)
            ),
            "runs handed back by a drain": len(record.events("run.released")),
            "writes": len(writes),
            "writes repeated by choice": len(writes) - len({write.note for write in writes}),
            "writes in doubt": requests["in-doubt"],
            "doubts settled by a late result": closed["settled"],
            "requests timed out": closed["timeout"],
            "answers accepted": sum(answer.is_accepted for answer in record.answers),
            "answers that lost a race": sum(not answer.is_accepted for answer in record.answers),
            "signals accepted": len(record.signals),
            "websocket traces": record.trace is not None,
        }
    )
