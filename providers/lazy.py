"""Client libraries take up to a second to import, so they load on first use, away from the loop."""

import asyncio
from importlib import import_module

_loaded: set[str] = set()


async def preload(module: str) -> None:
    """After this, an ordinary import of `module` costs nothing."""
    if module not in _loaded:
        await asyncio.to_thread(import_module, module)
        _loaded.add(module)
