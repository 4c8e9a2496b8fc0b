import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from editor.cli.output import CommandError, JsonFlag, show
from runtime.language.data import JsonObject

if TYPE_CHECKING:
    from editor.cli.client import Client


def register(app: typer.Typer) -> None:
    app.command()(deploy)


def deploy(
    file: Annotated[Path, typer.Argument(help="A workflow file, or a folder with flow.yaml.")],
    name: Annotated[str, typer.Option(help="The deployment's name, by which callers start runs.")],
    bind: Annotated[
        list[str] | None, typer.Option(metavar="A=B", help="Use the configured toolset B where the workflow says A.")
    ] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Approve the grants without asking.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Save, publish and deploy a workflow, through the server at FLOWYARD_URL with FLOWYARD_TOKEN."""
    from editor.cli.client import Client
    from editor.cli.publishing import publish_with_siblings

    bindings = dict(map(_binding, bind or []))
    client = Client()
    version = publish_with_siblings(client, file)
    wanted = {"workflow": version["workflow"], "version": version["number"], "bindings": bindings}
    deployment = _put(client, f"/deployments/{quote(name, safe='')}", wanted, approve=approve)
    grants = f"\nGrants:{_listed(deployment['approvedGrants'])}" if deployment["approvedGrants"] else ""
    show(deployment, f"Deployed {version['workflow']} version {version['number']} as {name}.{grants}", as_json=as_json)


def _binding(text: str) -> tuple[str, str]:
    logical, _, configured = (part.strip() for part in text.partition("="))
    if not (logical and configured):
        raise CommandError("invalid-binding", f'"{text}" is not a binding. Write it as --bind calendar=team-calendar.')
    return logical, configured


def _put(client: "Client", path: str, wanted: JsonObject, *, approve: bool) -> JsonObject:
    try:
        return dict(client.send("PUT", path, wanted))
    except CommandError as refusal:
        if refusal.document["code"] != "grants-not-approved":
            raise
        grants = refusal.document["grants"]
    need = f"This deployment needs these grants:{_listed(grants)}\n"
    if not (approve or (sys.stdin.isatty() and typer.confirm(f"{need}Approve them?", err=True))):
        raise CommandError("grants-not-approved", f"{need}Nothing was deployed. Add --approve.", grants=grants)
    return dict(client.send("PUT", path, {**wanted, "approvedGrants": grants}))


def _listed(grants: list[str]) -> str:
    return "".join(f"\n  {grant}" for grant in grants)
