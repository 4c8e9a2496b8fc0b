"""Asking a person before a model call that the budget no longer covers."""

from runtime.engine.context import Pause, StepContext
from runtime.errors import StepError
from runtime.language.data import JsonObject


def stay_within_budget(step: StepContext) -> None:
    for frame, meter in step.state.meters(step.scope):
        workflow = step.engine.plan.programs[frame.workflow].workflow
        tokens, usd = workflow.budget.tokens, workflow.budget.usd
        out_of_tokens = tokens is not None and _tokens(meter.usage) - _tokens(meter.granted_at) >= tokens
        out_of_money = usd is not None and meter.usage["usd"] - meter.granted_at["usd"] >= usd
        if not (out_of_tokens or out_of_money):
            continue
        used = f"{_tokens(meter.usage):,} tokens" if out_of_tokens else f"${meter.usage['usd']:.4f}"
        budget = f"{tokens:,} tokens" if out_of_tokens else f"${usd:g}"
        if meter.refused:
            raise StepError("budget", f'"{workflow.name}" has used {used} of its {budget}, and more was declined.')
        if meter.asker is not None:
            raise Pause  # One request speaks for every branch.
        request = {
            "kind": "budget",
            "title": f'Allow "{workflow.title or workflow.name}" another {budget}?',
            "details": f"It has used {used} and wants to call a model again.",
            "budgetOf": frame.id,
        }
        step.emit("request.opened", request=request)


def _tokens(usage: JsonObject) -> int:
    return int(usage["inputTokens"] + usage["outputTokens"])
