"""Reading the files that a run refers to."""

from collections.abc import Awaitable, Callable

ReadFile = Callable[[str], Awaitable[bytes | None]]
"""From a reference's `fileId` to its content, or None if there is no such file."""


async def no_files(file_id: str) -> None:
    return None
