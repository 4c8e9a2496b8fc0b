"""Build by prompt. It only ever proposes: accepting is an ordinary edit of the draft."""

import asyncio
from contextlib import aclosing
from itertools import dropwhile

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.assistant.briefing import as_text, briefing
from editor.assistant.candidate import Candidate
from editor.assistant.consultation import Consultation
from editor.assistant.instructions import FUNCTIONS, instructions
from editor.assistant.shapes import AdviceOut, PromptIn
from editor.audit.log import record
from editor.connections.listing import refresh_stale_lists
from editor.connections.services import workspace_config
from editor.db.calls import in_database
from editor.rest.problems import Refusal, not_found
from editor.runs.lookups import visible_runs
from editor.runs.worker.memory import DatabaseMemory
from editor.triggers.throttle import is_over
from editor.workflows.lookups import find_workflow, require_workflow
from editor.workflows.models import Workflow
from editor.workflows.patching import within_limits
from providers.config.entries import Config
from providers.lazy import preload
from runtime.errors import CallError
from runtime.language.loader import UNHASHED
from runtime.ports import Message, ModelRequest

ROLES = ("assistant", "general")
PATIENCE_SECONDS = 300
MESSAGES_A_MINUTE = 20
LONGEST_DRAFT = 200_000
NO_ANSWER = "The model came to no answer and no usable change. Ask for less at a time, or use a stronger model."


async def advise(actor: Actor, name: str, prompt: PromptIn) -> AdviceOut:
    actor.require(Role.EDITOR)
    config, request, consultation = await in_database(_prepare, actor, name, prompt)
    try:
        failure = await _consult(actor, config, request, consultation)
    finally:
        await in_database(record, actor, "assistant.asked", name, **consultation.usage)
    has_patched = consultation.has_patched
    proposal = await in_database(consultation.candidate.proposal, consultation.patches) if has_patched else None
    if not proposal and (failure or not consultation.reply):
        raise Refusal(424, "model", failure or NO_ANSWER)
    # What was paid for is worth a look, even if its repair broke off.
    reply = f"{consultation.reply}\n\nThe repair broke off. {failure}" if failure else consultation.reply
    return AdviceOut.model_validate({"reply": reply, "proposal": proposal, "usage": consultation.usage})


def _prepare(actor: Actor, name: str, prompt: PromptIn) -> tuple[Config, ModelRequest, Consultation]:
    workflow = _workflow(actor, name, prompt)
    start = workflow.document if prompt.start_from is None else within_limits(prompt.start_from)
    if len(as_text({key: value for key, value in start.items() if key not in UNHASHED})) > LONGEST_DRAFT:
        detail = f"The assistant reads drafts of up to {LONGEST_DRAFT:,} characters. Move a part into a child workflow."
        raise Refusal(422, "too-large", detail)
    config = workspace_config(actor.workspace_id)
    role = next((role for role in ROLES if role in config.models), None)
    if role is None:
        raise Refusal(409, "no-model", 'No model has the role "assistant" or "general". An admin can connect one.')
    if is_over(MESSAGES_A_MINUTE, 60, "assistant", actor.user_id):
        raise Refusal(429, "rate-limited", f"The assistant takes {MESSAGES_A_MINUTE} messages a minute. Wait a little.")
    refresh_stale_lists(actor.workspace_id)
    candidate = Candidate(actor, workflow, start)
    system = f"{instructions()}\n\n{briefing(actor, candidate.document, candidate.problems, prompt.message)}"
    request = ModelRequest(role, system, _messages(prompt), FUNCTIONS, seconds=PATIENCE_SECONDS)
    return config, request, Consultation(actor, workflow, candidate, prompt.run)


def _workflow(actor: Actor, name: str, prompt: PromptIn) -> Workflow:
    workflow = require_workflow(find_workflow(actor, name), "built by prompt")
    if prompt.run and not visible_runs(actor).filter(id=prompt.run, workflow=workflow).exists():
        raise not_found("run", prompt.run)
    return workflow


def _messages(prompt: PromptIn) -> list[Message]:
    # Some providers insist that the user speaks first.
    earlier = dropwhile(lambda remark: remark.role != "user", prompt.history)
    messages: list[Message] = [{"role": remark.role, "content": remark.text} for remark in earlier]
    return [*messages, {"role": "user", "content": prompt.message}]


async def _consult(actor: Actor, config: Config, request: ModelRequest, consultation: Consultation) -> str | None:
    """Why it broke off, if it did."""
    await preload("editor.connections.opening")
    from editor.connections.opening import passing_connections

    try:
        async with aclosing(passing_connections(actor.workspace_id, config)) as connections:
            models = connections.outside(DatabaseMemory(actor.workspace_id, "assistant")).models
            await asyncio.wait_for(consultation.hold(models, request), PATIENCE_SECONDS)
    except CallError as error:
        return error.message
    except TimeoutError:
        return f"The model did not finish within {PATIENCE_SECONDS} seconds."
    return None
