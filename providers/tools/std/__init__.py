"""The built-in toolset: memory, mail and resources."""

from providers.tools.std.memory import InProcessMemory, Memory
from providers.tools.std.toolset import Std, std_tools

__all__ = ["InProcessMemory", "Memory", "Std", "std_tools"]
