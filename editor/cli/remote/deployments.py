from itertools import islice
from typing import Annotated

import typer

from editor.cli.client import Client, path_of
from editor.cli.output import JsonFlag, show, show_list, table
from editor.cli.remote.common import Limit, family, pairs
from editor.cli.remote.deploy import Approve, Bind, Model, Replay, point
from editor.cli.remote.wording import describe_grant, describe_problem, describe_replay, facts, listed
from runtime.language.data import JsonObject

Number = Annotated[int | None, typer.Option(help="By default the latest.")]
Names = Annotated[str | None, typer.Option(metavar="NAMES", help="Users, groups or roles, with commas. '' clears it.")]


def list_deployments(limit: Limit = 1000, as_json: JsonFlag = False) -> None:
    """List deployments."""
    deployments = islice(Client().pages("/deployments"), limit)
    show_list(deployments, ["name", "workflow", "version", "paused", "blocked", "updatedAt"], as_json=as_json)


commands = family("Deploy versions, pause, resume and roll back.", list_deployments)


@commands.command()
def inspect(name: str, as_json: JsonFlag = False) -> None:
    """Show a deployment's version, grants and problems. Exits with 1 if any is an error."""
    deployment = Client().send("GET", path_of("deployments", name))
    keys = ("name", "workflow", "version", "bindings", "models", "concurrency", "callers", "managers", "exposed")
    state = "paused" if deployment["paused"] else "blocked" if deployment["blocked"] else "live"
    lines = [facts(**{key: deployment[key] for key in keys}, state=state)]
    lines += [f"grants{listed(map(describe_grant, deployment['grants']))}"] if deployment["grants"] else []
    show(deployment, "\n".join([*lines, *map(describe_problem, deployment["problems"])]), as_json=as_json)
    raise typer.Exit(any(problem["severity"] == "error" for problem in deployment["problems"]))


@commands.command()
def promote(
    name: str,
    workflow: str,
    version: Number = None,
    bind: Bind = None,
    model: Model = None,
    replay: Replay = 0,
    approve: Approve = False,
    as_json: JsonFlag = False,
) -> None:
    """Deploy a version that is already published."""
    target = {
        "workflow": workflow,
        "version": version,
        "bindings": pairs("--bind", bind),
        "models": pairs("--model", model),
    }
    point(Client(), name, target, replay, approve, as_json)


@commands.command("replay")
def replay_runs(
    name: str,
    version: Number = None,
    runs: Annotated[int, typer.Option(min=1, max=100, help="How many of the latest.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """Say which runs would go differently on another version. Sends nothing. Exits with 1 if any would."""
    client, path = Client(), path_of("deployments", name)
    same = {key: value for key, value in client.send("GET", path).items() if key in ("workflow", "bindings", "models")}
    found = client.send("POST", f"{path}/replay", {**same, "version": version, "runs": runs})
    show(found, describe_replay(found), as_json=as_json)
    raise typer.Exit(bool(found["diverged"]))


@commands.command()
def move(
    name: str,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say which would be moved.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Move the runs that wait on earlier versions onto the current one, where their history fits it."""
    runs = list(Client().pages(path_of("deployments", name, "moves"), method="GET" if dry_run else "POST"))
    fits = "fits" if dry_run else "moved"
    rows = ([run["run"], run["version"], run["misfit"]["message"] if run["misfit"] else fits] for run in runs)
    show(
        {"items": runs},
        table(["run", "from", "result"], rows, empty="No run waits on an earlier version."),
        as_json=as_json,
    )


@commands.command()
def pause(name: str, as_json: JsonFlag = False) -> None:
    """Refuse new runs. Those under way go on."""
    _change(name, {"paused": True}, f"Paused {name}.", as_json)


@commands.command()
def resume(name: str, as_json: JsonFlag = False) -> None:
    """Take new runs again."""
    _change(name, {"paused": False}, f"Resumed {name}.", as_json)


@commands.command("set")
def change(
    name: str,
    concurrency: Annotated[int | None, typer.Option(min=0, help="The most runs at work at once. 0: no limit.")] = None,
    callers: Names = None,
    managers: Names = None,
    exposed: Annotated[bool | None, typer.Option("--expose/--hide", help="Offer it to agents as an MCP tool.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Set the concurrency limit, who may start runs, which deployers may change it, or whether it is an MCP tool."""
    changes: JsonObject = {} if concurrency is None else {"concurrency": concurrency or None}
    changes |= {} if exposed is None else {"exposed": exposed}
    for field, names in (("callers", callers), ("managers", managers)):
        changes |= {} if names is None else {field: names.replace(",", " ").split()}
    _change(name, changes, f"Changed {name}." if changes else "Nothing was given to change.", as_json)


def _change(name: str, changes: JsonObject, text: str, as_json: bool) -> None:
    show(Client().send("PATCH", path_of("deployments", name), changes), text, as_json=as_json)


@commands.command()
def rollback(
    name: str,
    rollout: Annotated[int | None, typer.Option(help="From `history`. By default the one before.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Go back to an earlier version, with the bindings and grants that it had."""
    deployment = Client().send("POST", path_of("deployments", name, "rollback"), {"rollout": rollout})
    show(deployment, f"{name} is back on {deployment['workflow']} version {deployment['version']}.", as_json=as_json)


@commands.command()
def history(name: str, limit: Limit = 50, as_json: JsonFlag = False) -> None:
    """List who deployed what, latest first."""
    rollouts = islice(Client().pages(path_of("deployments", name, "rollouts")), limit)
    show_list(rollouts, ["number", "workflow", "version", "isRollback", "author", "createdAt"], as_json=as_json)


@commands.command()
def delete(name: str, as_json: JsonFlag = False) -> None:
    """Remove a deployment and its triggers. Its runs go on."""
    Client().send("DELETE", path_of("deployments", name))
    show({"name": name}, f"Deleted {name}.", as_json=as_json)
