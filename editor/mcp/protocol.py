"""What the server and the stdio bridge both say and ask."""

from importlib.metadata import version
from typing import Any

from mcp.server import ServerRequestContext

Context = ServerRequestContext[Any, Any]

INSTRUCTIONS = """\
Flowyard runs workflows durably, with people approving what matters, and keeps playbooks for you to follow. Begin with \
`overview`.
To write a workflow: read `guide`, find tools with `find_tools`, `workflow` create, mend the problems that come back \
with `workflow` patch, then test and publish it, and deploy it with `deployment`.
Only people approve requests and grants. When a result has a link for that, give it to your user."""


def introduction() -> dict[str, Any]:
    return {"name": "flowyard", "title": "Flowyard", "version": version("flowyard"), "instructions": INSTRUCTIONS}


def wants_progress(context: Context) -> bool:
    return (context.meta or {}).get("progress_token") is not None


def opens_links(context: Context) -> bool:
    abilities = context.session.client_capabilities
    return bool(abilities and abilities.elicitation and abilities.elicitation.url is not None)
