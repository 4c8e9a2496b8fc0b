"""Finds out whether a model role works, before a run depends on it."""

import asyncio
from contextlib import aclosing

from editor.connections.services import workspace_config
from providers.config.entries import Config
from runtime.errors import CallError
from runtime.ports import ModelRequest

PATIENCE_SECONDS = 60


def try_model_role(workspace_id: int, role: str) -> str:
    """Sends one short message. Returns the name of the model that answered, or raises `CallError`."""
    try:
        return asyncio.run(asyncio.wait_for(_greet(workspace_config(workspace_id), role), PATIENCE_SECONDS))
    except TimeoutError as error:
        raise CallError("model", f"It did not answer within {PATIENCE_SECONDS} seconds.") from error


async def _greet(config: Config, role: str) -> str:
    from providers.connections import Connections
    from providers.tools.std import InProcessMemory

    request = ModelRequest(role=role, prompt=None, messages=[{"role": "user", "content": "Reply with the word OK."}])
    async with aclosing(Connections(config)) as connections:
        reply = await connections.outside(InProcessMemory()).models.complete(request, lambda _: None)
    return reply.model
