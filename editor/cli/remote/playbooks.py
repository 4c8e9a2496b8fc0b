from itertools import islice
from typing import Annotated

import typer

from editor.cli.arguments import read_json
from editor.cli.client import Client, path_of
from editor.cli.output import JsonFlag, show, show_list
from editor.cli.remote.common import Limit, family
from editor.cli.remote.wording import facts
from runtime.language.data import JsonObject

WalkId = Annotated[str, typer.Argument(metavar="WALK")]


def list_playbooks(limit: Limit = 1000, as_json: JsonFlag = False) -> None:
    """List playbooks."""
    found = islice(Client().pages("/workflows", kind="playbook"), limit)
    playbooks = (playbook | {"steps": playbook["nodeCount"]} for playbook in found)
    show_list(playbooks, ["name", "title", "steps", "latestVersion", "updatedAt"], as_json=as_json)


commands = family("Walk playbooks. Import, publish and export them with `workflows`.", list_playbooks)


@commands.command()
def walk(
    name: str,
    given: Annotated[str, typer.Option("--input", metavar="JSON", help="What it is about. Or @FILE.")] = "null",
    version: Annotated[str | None, typer.Option(help="A number, or `draft`. By default the latest.")] = None,
    key: Annotated[str | None, typer.Option(help="An idempotency key: a repeat gives the first walk.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Start a walk, and show its first step."""
    body, headers = {"input": read_json("--input", given), "version": version}, {"Idempotency-Key": key} if key else {}
    _show(Client().send("POST", path_of("playbooks", name, "walks"), body, headers=headers), as_json)


@commands.command()
def step(walk_id: WalkId, as_json: JsonFlag = False) -> None:
    """Show the step that a walk is at."""
    _show(Client().send("GET", path_of("walks", walk_id)), as_json)


@commands.command()
def report(
    walk_id: WalkId,
    turn: Annotated[int, typer.Argument(help="The turn that came with the step.")],
    result: Annotated[str | None, typer.Option(metavar="TEXT", help="What came of the step.")] = None,
    data: Annotated[str | None, typer.Option(metavar="JSON", help="The result as JSON, or @FILE.")] = None,
    branch: Annotated[bool | None, typer.Option("--true/--false", help="A conditional's answer.")] = None,
    error: Annotated[str | None, typer.Option(metavar="TEXT", help="Give up: the walk fails with this.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Report a step, and show the next."""
    if result is not None and data is not None:
        raise typer.BadParameter("Give --result or --data, not both.")
    outcome = result if data is None else read_json("--data", data)
    body = {"turn": turn, "result": outcome, "branch": branch, "error": error}
    _show(Client().send("POST", path_of("walks", walk_id, "reports"), body), as_json)


def _show(walk: JsonObject, as_json: bool) -> None:
    head = {"walk": walk["id"], "status": walk["status"]}
    if not (step := walk["step"]):
        show(
            walk,
            facts(**head, error=walk["error"] and walk["error"]["message"], output=walk["output"]),
            as_json=as_json,
        )
        return
    about = facts(
        **head, turn=walk["turn"], step=step["label"] or step["id"], type=step["type"], language=step["language"]
    )
    answer = "--true | --false" if step["type"] == "conditional" else "--result TEXT"
    then = f"Then: flowyard playbooks report {walk['id']} {walk['turn']} {answer}"
    show(walk, f"{about}\n\n{(step['content'] or step['condition']).rstrip()}\n\n{then}", as_json=as_json)


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="playbooks")
