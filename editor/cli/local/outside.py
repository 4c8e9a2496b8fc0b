"""The models and tools that a command on files can reach."""

import os
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from editor.cli.local.terminal import errors
from editor.cli.output import CommandError
from providers.config.entries import Config
from providers.config.environment import config_from_environment
from providers.config.files import ConfigError, load_config
from providers.connections import Connections
from providers.files import ReadFile, no_files
from providers.tools.std import std_tools
from runtime.errors import CallError
from runtime.ports import ToolInfo


def read_config(folder: Path | None) -> Config:
    try:
        return (load_config(folder) if folder else Config()).over(config_from_environment())
    except ConfigError as error:
        raise CommandError("invalid-config", str(error)) from None


@asynccontextmanager
async def connected(config: Config, read_file: ReadFile = no_files) -> AsyncIterator[Connections]:
    networks = os.environ.get("FLOWYARD_ALLOWED_NETWORKS", "").replace(",", " ").split()
    try:
        connections = Connections(config, networks, read_file=read_file)
    except ValueError as error:
        raise CommandError("settings", f"FLOWYARD_ALLOWED_NETWORKS: {error}. List ranges such as 10.0.0.0/8.") from None
    try:
        yield connections
    finally:
        await connections.aclose()


async def known_tools(connections: Connections, toolsets: Iterable[str]) -> dict[str, ToolInfo]:
    tools = list(std_tools().values())
    for toolset in toolsets:
        try:
            tools += await connections.list_tools(toolset)
        except CallError as error:
            errors.print(f'The tools of "{toolset}" are not checked: {error}', style="yellow")
    return {tool.name: tool for tool in tools}
