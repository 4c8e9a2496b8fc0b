from providers.tools.std.memory import InProcessMemory, Memory

__all__ = ["InProcessMemory", "Memory"]
