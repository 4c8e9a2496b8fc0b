import json
from datetime import datetime
from itertools import islice
from typing import Annotated

import typer

from editor.cli.arguments import read_json
from editor.cli.client import Client, path_of
from editor.cli.output import JsonFlag, show, show_list, table
from editor.cli.remote.common import Limit, family
from editor.cli.remote.wording import describe_run
from runtime.language.data import JsonObject
from runtime.language.wording import excerpt

RunId = Annotated[str, typer.Argument(metavar="RUN")]
Wait = Annotated[float, typer.Option(min=0, max=600, help="Seconds to wait for it to end or to wait.")]
Moment = Annotated[datetime | None, typer.Option(help="By when runs started, in local time.")]
EXIT_CODES = {"completed": 0, "failed": 1, "cancelled": 1}
NOT_ENDED = 3


def list_runs(
    workflow: str | None = None,
    deployment: str | None = None,
    status: str | None = None,
    outcome: str | None = None,
    since: Moment = None,
    until: Moment = None,
    search: Annotated[str | None, typer.Option(help="Words of the input, output, outcome or error.")] = None,
    limit: Limit = 50,
    as_json: JsonFlag = False,
) -> None:
    """List runs, latest first."""
    wanted = {"workflow": workflow, "deployment": deployment, "status": status, "outcome": outcome, "q": search}
    times = {name: moment and moment.astimezone().isoformat() for name, moment in (("since", since), ("until", until))}
    query: JsonObject = {**wanted, **times}
    runs = islice(Client().pages("/runs", **query), limit)
    show_list(runs, ["id", "workflow", "version", "deployment", "status", "outcome", "createdAt"], as_json=as_json)


commands = family("Start, watch, signal and cancel runs.", list_runs)


@commands.command()
def start(
    deployment: str,
    given: Annotated[str, typer.Option("--input", metavar="JSON", help="Or @FILE.")] = "{}",
    context: Annotated[str, typer.Option(metavar="JSON", help="Facts for the workflow.")] = "{}",
    wait: Wait = 60,
    follow: Annotated[bool, typer.Option("--watch", help="Follow it to its end.")] = False,
    key: Annotated[str | None, typer.Option(help="An idempotency key: a repeat gives the first run.")] = None,
    callback: Annotated[str | None, typer.Option(metavar="URL", help="Gets a signed POST at its end.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Start a run. Exit 0: completed, or started with --wait 0; 1: failed or refused; 3: not ended yet."""
    body = {"input": read_json("--input", given), "context": read_json("--context", context), "callbackUrl": callback}
    headers = {"Idempotency-Key": key} if key else {}
    path = path_of("deployments", deployment, "runs")
    run = Client().send("POST", path, body, headers=headers, wait=0 if follow else wait)
    if follow:
        watch(run["id"], as_json)
    _report(run, wait, as_json)


def _report(run: JsonObject, wait: float, as_json: bool) -> None:
    show(run, describe_run(run), as_json=as_json)
    raise typer.Exit(EXIT_CODES.get(run["status"], NOT_ENDED if wait else 0))


@commands.command()
def inspect(run_id: RunId, as_json: JsonFlag = False) -> None:
    """Show a run's status and result."""
    run = Client().send("GET", path_of("runs", run_id))
    show(run, describe_run(run), as_json=as_json)


@commands.command()
def watch(run_id: RunId, as_json: JsonFlag = False) -> None:
    """Follow a run, step by step, to its end. Exit 0: completed; 1: failed or cancelled."""
    from editor.cli.remote.watching import watch_run

    run = watch_run(Client(), run_id)
    show(run, describe_run(run), as_json=as_json)
    raise typer.Exit(EXIT_CODES[run["status"]])


@commands.command()
def trace(run_id: RunId, as_json: JsonFlag = False) -> None:
    """Print a run's journal so far."""
    events = list(Client().pages(path_of("runs", run_id, "events"), limit=1000))
    rows = ([event["seq"], event["at"], event["type"], event["node"], _gist(event)] for event in events)
    show({"items": events}, table(["seq", "at", "type", "node", "details"], rows), as_json=as_json)


def _gist(event: JsonObject) -> str:
    shown = {key: value for key, value in event.items() if key not in ("seq", "at", "type", "node", "step", "scope")}
    return excerpt(json.dumps(shown, ensure_ascii=False)[1:-1], 100)


@commands.command()
def signal(
    run_id: RunId,
    name: str,
    payload: Annotated[str, typer.Option(metavar="JSON", help="Or @FILE.")] = "null",
    signal_id: Annotated[str | None, typer.Option("--id", help="A repeated id is ignored.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Send a signal to a run."""
    body = {"name": name, "payload": read_json("--payload", payload), "signalId": signal_id}
    show(Client().send("POST", path_of("runs", run_id, "signals"), body), f"Sent {name}.", as_json=as_json)


@commands.command()
def fork(
    run_id: RunId,
    step: Annotated[int | None, typer.Option(help="Its seq, from `trace`. By default wherever the run failed.")] = None,
    output: Annotated[str | None, typer.Option(metavar="JSON", help="What the step gives in place of running.")] = None,
    route: Annotated[str | None, typer.Option(help="With --output: the route to take.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Go on with the workflow's draft.")] = False,
    wait: Wait = 60,
    as_json: JsonFlag = False,
) -> None:
    """Start a run that inherits this one's results up to a step. Exits as `start` does."""
    body: JsonObject = {"step": step, "draft": draft} | ({"route": route} if route else {})
    body |= {} if output is None else {"output": read_json("--output", output)}
    _report(Client().send("POST", path_of("runs", run_id, "fork"), body, wait=wait), wait, as_json)


@commands.command("to-test")
def to_test(run_id: RunId, name: str | None = None, as_json: JsonFlag = False) -> None:
    """Save a run as a test case of its workflow."""
    case = Client().send("POST", path_of("runs", run_id, "test"), {"name": name})
    show(case, "\n".join([f'Saved "{case["name"]}" as a test of {case["workflow"]}.', *case["notes"]]), as_json=as_json)


@commands.command()
def cancel(run_id: RunId, as_json: JsonFlag = False) -> None:
    """Start nothing more in a run, and end it."""
    show(Client().send("POST", path_of("runs", run_id, "cancel")), "The run is being cancelled.", as_json=as_json)


@commands.command()
def delete(run_id: RunId, as_json: JsonFlag = False) -> None:
    """Delete a run that has ended, with its journal."""
    Client().send("DELETE", path_of("runs", run_id))
    show({"id": run_id}, "Deleted the run.", as_json=as_json)
