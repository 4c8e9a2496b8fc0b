"""What the program around the toolsets lends them. The defaults suit one run on a terminal."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from runtime.ports import ToolInfo

if TYPE_CHECKING:
    from mcp.client.oauth import OAuthStore


@dataclass(frozen=True, slots=True)
class Hosting:
    token_store: "Callable[[str], OAuthStore] | None" = None
    """Gives the place for a toolset's OAuth tokens. Without it they are kept in memory."""
    on_listing: Callable[[str, list[ToolInfo]], None] = lambda toolset, tools: None
    """Hears each list of tools that is fetched, redacted. It must not block."""
    reloads: bool = False
    """Whether Python toolsets follow their files, unless they say otherwise."""
