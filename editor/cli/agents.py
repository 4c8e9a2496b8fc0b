import typer

from editor.cli.client import Client


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp() -> None:
    """Serve MCP on standard input and output, for the server at FLOWYARD_URL with FLOWYARD_TOKEN."""
    import asyncio

    import httpx2

    from editor.mcp.bridge import Bridge

    client = Client()
    # A wrong address or token is said once and plainly, where MCP clients show a server's failure to start.
    client.send("GET", "/me")

    async def serve() -> None:
        async with httpx2.AsyncClient(**client.options) as http:
            await Bridge(client.url, http).serve()

    asyncio.run(serve())
