from itertools import islice
from typing import Annotated

import typer

from editor.cli.client import Client, path_of
from editor.cli.output import JsonFlag, show, show_list
from editor.cli.remote.common import Limit, family, read_json
from editor.cli.remote.wording import facts

RequestId = Annotated[str, typer.Argument(metavar="REQUEST")]


def list_requests(
    run: str | None = None,
    done: Annotated[bool, typer.Option("--done", help="List closed requests instead.")] = False,
    limit: Limit = 50,
    as_json: JsonFlag = False,
) -> None:
    """List open requests, oldest first."""
    requests = islice(Client().pages("/inbox", run=run, status="done" if done else "open"), limit)
    show_list(requests, ["id", "kind", "workflow", "title", "status" if done else "createdAt"], as_json=as_json)


commands = family("List and answer the requests that runs are waiting on.", list_requests)


@commands.command()
def inspect(request_id: RequestId, as_json: JsonFlag = False) -> None:
    """Show a request, with the exact call that it is about."""
    request = Client().send("GET", path_of("inbox", request_id))
    keys = ("title", "kind", "status", "run", "node", "details", "tool", "arguments", "assignees", "due", "answer")
    form = request["schema"] if request["kind"] == "input" else None
    show(request, facts(**{key: request[key] for key in keys}, schema=form), as_json=as_json)


@commands.command()
def answer(
    request_id: RequestId,
    decision: Annotated[str, typer.Argument(help="approve, decline or submit; in doubt: retry, done or fail.")],
    arguments: Annotated[str, typer.Option(metavar="JSON", help="With approve: the arguments as edited.")] = "null",
    value: Annotated[
        str, typer.Option(metavar="JSON", help="With submit: the answer. With done: the output.")
    ] = "null",
    comment: str | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer a request. The first answer wins."""
    given = {"arguments": read_json("--arguments", arguments), "value": read_json("--value", value)}
    body = {"decision": decision.lower(), "comment": comment, **given}
    request = Client().send("POST", path_of("inbox", request_id, "answer"), body)
    lacking = request["quorum"] - len(request["approvals"])
    show(
        request, f"Recorded. It needs {lacking} more." if request["status"] == "open" else "Answered.", as_json=as_json
    )
