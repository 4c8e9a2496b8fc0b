import sys
from pathlib import Path
from typing import Annotated

import typer

from editor.cli.client import Client, path_of
from editor.cli.output import CommandError, JsonFlag, harmless, show
from editor.cli.remote.common import pairs
from editor.cli.remote.wording import describe_grant, describe_problem, describe_replay, listed
from runtime.language.data import JsonObject

Bind = Annotated[
    list[str] | None, typer.Option(metavar="A=B", help="Use the configured toolset B where the workflow says A.")
]
Model = Annotated[list[str] | None, typer.Option(metavar="A=B", help="Use the model role B where the workflow says A.")]
Approve = Annotated[bool, typer.Option("--approve", help="Approve the grants without asking.")]
Message = Annotated[str, typer.Option("--message", "-m", help="What has changed, kept with the version.")]
DespiteTests = Annotated[bool, typer.Option("--despite-tests", help="Publish even if the workflow's tests fail.")]
Replay = Annotated[
    int, typer.Option(metavar="N", min=0, max=100, help="First replay the latest N runs, and stop if any would differ.")
]


def deploy(
    file: Annotated[Path, typer.Argument(help="A workflow file, or a folder with flow.yaml.")],
    name: Annotated[str, typer.Option(help="The deployment's name, by which callers start runs.")],
    bind: Bind = None,
    model: Model = None,
    message: Message = "",
    despite_tests: DespiteTests = False,
    replay: Replay = 0,
    approve: Approve = False,
    as_json: JsonFlag = False,
) -> None:
    """Save, publish and deploy a workflow, through the server at FLOWYARD_URL with FLOWYARD_TOKEN."""
    from editor.cli.remote.publishing import publish_with_siblings

    target, client = {"bindings": pairs("--bind", bind), "models": pairs("--model", model)}, Client()
    version = publish_with_siblings(client, file, {"message": message, "despiteTests": despite_tests})
    point(
        client,
        name,
        {"workflow": version["workflow"], "version": version["number"], **target},
        replay,
        approve,
        as_json,
    )


def point(client: Client, name: str, target: JsonObject, replay: int, approve: bool, as_json: bool) -> None:
    path = path_of("deployments", name)
    review = client.send("POST", f"{path}/review", target)
    if replay and review["exists"]:
        found = client.send("POST", f"{path}/replay", {**target, "runs": replay})
        if found["diverged"]:
            raise CommandError("diverged", f"{describe_replay(found)}\nNothing was deployed.", runs=found["runs"])
        print(describe_replay(found), file=sys.stderr)
    has_errors = any(problem["severity"] == "error" for problem in review["problems"])
    wanted = [] if has_errors else [grant for grant in review["grants"] if grant["needsApproval"]]
    approved = [grant["grant"] for grant in wanted]
    need = f"This deployment needs these grants:{listed(map(describe_grant, wanted))}\n"
    if wanted and not (approve or (sys.stdin.isatty() and typer.confirm(harmless(f"{need}Approve them?"), err=True))):
        raise CommandError("grants-not-approved", f"{need}Nothing was deployed. Add --approve.", grants=approved)
    reviewed = {"version": review["version"], "digest": review["digest"], "approvedGrants": approved}
    deployment = client.send("PUT", path, {**target, **reviewed})
    text = f"Deployed {deployment['workflow']} version {deployment['version']} as {name}."
    if deployment["grants"]:
        text += f"\nGrants:{listed(map(describe_grant, deployment['grants']))}"
    show(deployment, "\n".join([text, *map(describe_problem, deployment["problems"])]), as_json=as_json)
