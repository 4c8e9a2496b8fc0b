"""The outside world, behind the runtime's ports. Importing this package loads no client library."""

from providers.tools.marking import tool
from runtime.errors import CallError
from runtime.ports import ToolContext

__all__ = ["CallError", "ToolContext", "tool"]
