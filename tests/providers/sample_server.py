"""An MCP server on the official SDK, with tools that misbehave on request."""

import asyncio
import os
import sys
from pathlib import Path

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations

server = MCPServer("sample", log_level="CRITICAL")


@server.tool(annotations=ToolAnnotations(read_only_hint=True, idempotent_hint=True))
def about(context: Context) -> dict[str, object]:
    """Describe this process."""
    key = context.request_context.meta.get("flowyard/idempotencyKey")
    return {"pid": os.getpid(), "cwd": str(Path.cwd()), "env": dict(os.environ), "prefix": sys.prefix, "key": key}


@server.tool(structured_output=False)
def echo(text: str) -> str:
    return text


@server.tool()
def refuse() -> str:
    raise ToolError("Out of stock")


@server.tool()
def crash() -> str:
    os._exit(1)


@server.tool(structured_output=False)
async def wait_for(folder: str) -> str:
    Path(folder, "started").touch()  # noqa: ASYNC240
    while not Path(folder, "go").exists():  # noqa: ASYNC110, ASYNC240
        await asyncio.sleep(0.01)
    return "done"


@server.resource("notes://team/{name}", mime_type="text/markdown")
def note(name: str) -> str:
    return "x" * 1_000_001 if name == "huge" else f"# {name}"


if __name__ == "__main__":
    if "--http" in sys.argv:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[-1]))
    else:
        server.run()
