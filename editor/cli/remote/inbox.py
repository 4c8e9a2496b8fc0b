import sys
from itertools import islice
from typing import Annotated
from urllib.parse import urlencode

import typer

from editor.cli.arguments import read_json
from editor.cli.client import Client, path_of
from editor.cli.output import JsonFlag, harmless, show, show_list, table
from editor.cli.remote.common import Limit, family
from editor.cli.remote.wording import facts
from runtime.language.data import JsonObject

RequestId = Annotated[str, typer.Argument(metavar="REQUEST")]
Decision = Annotated[str, typer.Argument(help="approve, decline or submit; in doubt: retry, done or fail.")]
Moment = Annotated[str | None, typer.Option(metavar="TIME", help="Such as 2027-01-31 or 2027-01-31T09:00Z.")]
ANSWERS_AT_ONCE = 100


def list_requests(
    run: str | None = None,
    done: Annotated[bool, typer.Option("--done", help="List closed requests instead.")] = False,
    view: Annotated[str, typer.Option(help="mine, groups or all.")] = "all",
    search: Annotated[str | None, typer.Option(help="Words of the title, tool, arguments or details.")] = None,
    kind: str | None = None,
    workflow: str | None = None,
    deployment: str | None = None,
    assignee: str | None = None,
    limit: Limit = 50,
    as_json: JsonFlag = False,
) -> None:
    """List open requests, oldest first."""
    filters: JsonObject = {
        "run": run,
        "kind": kind,
        "workflow": workflow,
        "deployment": deployment,
        "assignee": assignee,
    }
    requests = Client().pages("/inbox", status="done" if done else "open", view=view, q=search, **filters)
    columns = ["id", "kind", "workflow", "title", "status" if done else "createdAt"]
    show_list(islice(requests, limit), columns, as_json=as_json)


commands = family("List and answer the requests that runs are waiting on.", list_requests)


@commands.command()
def inspect(request_id: RequestId, as_json: JsonFlag = False) -> None:
    """Show a request, with the exact call that it is about, what led to it and what has been said."""
    client = Client()
    request = client.send("GET", path_of("inbox", request_id))
    background = client.send("GET", path_of("inbox", request_id, "background"))
    entries = list(client.pages("/inbox/history", request=request_id))
    keys = ("title", "kind", "status", "run", "node", "details", "tool", "arguments", "original", "assignees", "due")
    text = facts(
        **{key: request[key] for key in (*keys, "answer")},
        schema=request["schema"] if request["kind"] == "input" else None,
        approvals=f"{len(request['approvals'])} of {request['quorum']}" if request["quorum"] > 1 else None,
        revision=request["revision"] if request["quorum"] > 1 else None,
        path=" > ".join([f"started by {background['startedBy']}", *(step["label"] for step in background["steps"])]),
    )
    columns = ["at", "by", "action", "comment"]
    said = table(columns, ([entry[key] for key in columns] for entry in entries), empty="")
    show(request | {"background": background, "history": entries}, f"{text}\n\n{said}".rstrip(), as_json=as_json)


@commands.command()
def answer(
    request_id: RequestId,
    decision: Decision,
    arguments: Annotated[str, typer.Option(metavar="JSON", help="With approve: the arguments as edited.")] = "null",
    value: Annotated[
        str, typer.Option(metavar="JSON", help="With submit: the answer. With done: the output.")
    ] = "null",
    comment: str | None = None,
    revision: Annotated[int | None, typer.Option(help="Approve only if the arguments are still at this one.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer a request. The first answer wins."""
    given = {"arguments": read_json("--arguments", arguments), "value": read_json("--value", value)}
    body = {"decision": decision.lower(), "comment": comment, "revision": revision, **given}
    request = Client().send("POST", path_of("inbox", request_id, "answer"), body)
    show(request, _standing(request), as_json=as_json)


def _standing(request: JsonObject) -> str:
    lacking = request["quorum"] - len(request["approvals"])
    return f"Recorded. It needs {lacking} more." if request["status"] == "open" else "Answered."


@commands.command()
def answer_many(
    decision: Decision,
    request_ids: Annotated[list[str], typer.Argument(metavar="REQUEST...")],
    comment: str | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Give several requests the same answer. Exits with 1 if any is refused; the others stand."""
    answers = [{"id": each, "decision": decision.lower(), "comment": comment} for each in request_ids]
    client, results = Client(), []
    for start in range(0, len(answers), ANSWERS_AT_ONCE):
        results += client.send("POST", "/inbox/answers", {"answers": answers[start:][:ANSWERS_AT_ONCE]})["results"]
    rows = ([each["id"], each["detail"] or _standing(each["request"])] for each in results)
    show({"results": results}, table(["id", "result"], rows), as_json=as_json)
    if any(each["code"] for each in results):
        raise typer.Exit(1)


@commands.command()
def comment(request_id: RequestId, text: str, as_json: JsonFlag = False) -> None:
    """Comment on a request without answering it."""
    show(Client().send("POST", path_of("inbox", request_id, "comments"), {"text": text}), "Added.", as_json=as_json)


@commands.command()
def reassign(
    request_id: RequestId,
    names: Annotated[list[str] | None, typer.Argument(help="Users, groups or roles. None hands it back.")] = None,
    comment: str | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Hand a request to other people."""
    body = {"assignees": names or [], "comment": comment}
    request = Client().send("POST", path_of("inbox", request_id, "reassign"), body)
    show(request, f"It is now for {', '.join(request['assignees']) or 'anyone who may approve'}.", as_json=as_json)


@commands.command()
def remind(request_id: RequestId, as_json: JsonFlag = False) -> None:
    """Remind those who have yet to answer."""
    show(Client().send("POST", path_of("inbox", request_id, "remind")), "A reminder is on its way.", as_json=as_json)


@commands.command()
def export(
    workflow: str | None = None,
    run: str | None = None,
    by: Annotated[str | None, typer.Option(metavar="USER")] = None,
    since: Moment = None,
    until: Moment = None,
    as_json: JsonFlag = False,
) -> None:
    """Print who decided what, as CSV. It includes runs that have been deleted."""
    given = {"workflow": workflow, "run": run, "by": by, "since": since, "until": until}
    query = urlencode({name: value for name, value in given.items() if value})
    if as_json:
        show(Client().send("GET", f"/inbox/history/export?format=json&{query}"), "", as_json=True)
    else:
        text = Client().text(f"/inbox/history/export?{query}", "text/csv")
        sys.stdout.buffer.write((harmless(text) if sys.stdout.isatty() else text).encode())
