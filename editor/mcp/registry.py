"""The tools that every workspace has."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from editor.mcp.declaring import Tool

_MODULES = ("overview", "discovery", "workflows", "deployments", "runs", "playbooks")


@cache
def built_in() -> dict[str, Tool]:
    modules = [import_module(f"editor.mcp.{name}") for name in _MODULES if find_spec(f"editor.mcp.{name}")]
    return {each.name: each for module in modules for each in vars(module).values() if isinstance(each, Tool)}
