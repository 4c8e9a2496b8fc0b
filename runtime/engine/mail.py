"""What reaches a run from outside, and the events that it becomes."""

from runtime.engine.engine import Engine
from runtime.language.data import Json, JsonObject

Mail = JsonObject


def answer_mail(step: int, request: int, answer: JsonObject) -> Mail:
    return {"type": "answer", "step": step, "request": request, "answer": answer}


def signal_mail(name: str, payload: Json, signal_id: str | None) -> Mail:
    return {"type": "signal", "name": name, "payload": payload, "signalId": signal_id}


def stop_mail(error: JsonObject | None = None) -> Mail:
    """Cancels the run or, with an error, fails it."""
    return {"type": "stop", "error": error}


def result_mail(step: int, call: int, ending: JsonObject) -> Mail:
    """`ending` is a `call.finished` or `call.failed` event, which may come late, from an owner that was fenced out."""
    return {"type": "result", "step": step, "call": call, "ending": ending}


def deliver(engine: Engine, mail: Mail) -> None:
    """Mail for a request or call that is no longer there changes nothing."""
    step = engine.state.steps.get(mail.get("step", 0))
    match mail["type"]:
        case "answer" if step and step.request and step.request.is_open and step.request.seq == mail["request"]:
            engine.record_for(step, "request.answered", opened=mail["request"], answer=mail["answer"])
        case "result" if step and step.call and step.call.seq == mail["call"]:
            if step.call.status == "sent" or (step.call.status == "in-doubt" and not mail["ending"].get("inDoubt")):
                engine.record({"node": step.node, "step": step.id} | mail["ending"])
        case "signal" if mail["signalId"] not in engine.state.signal_ids:
            engine.record(mail | {"type": "signal.received"})
        case "stop" if not engine.state.cancelled:
            engine.record({"type": "run.stopping"} | ({"error": mail["error"]} if mail["error"] else {}))
