"""`flowyard status`: how the server and its connections are doing."""

from datetime import datetime

import typer

from editor.cli.output import JsonFlag, one_line, show, table
from runtime.language.data import JsonObject


def status(as_json: JsonFlag = False) -> None:
    """Workers, the queue, and how each provider and toolset last fared. Exits with 1 if work is not being done."""
    from editor.cli.client import Client

    client = Client()
    operations = client.send("GET", "/operations")
    found = client.send("GET", "/status") | operations
    entries = [(kind, each) for kind in ("provider", "toolset") for each in found[f"{kind}s"]]
    rows = [
        (kind, each["name"], each["type"], each["state"], each.get("tools"), _last_seen(each)) for kind, each in entries
    ]
    lines = [
        f"Flowyard {found['version']} at {client.url}, {found['mode']}",
        *(f"{each['message']} {each['fix']}" for each in found["troubles"]),
        _queue("Runs", found["queue"]),
        *_parts(operations),
        "",
        table(("kind", "name", "type", "state", "tools", "as of"), rows, empty="No provider or toolset is configured."),
    ]
    failures = [
        f"{each['name']}: {one_line(each['error'])[:500]}"
        for _, each in entries
        if each["state"] == "failing" and each["error"]
    ]
    show(found, "\n".join([*lines, "", *failures]).rstrip(), as_json=as_json)
    if found["troubles"]:
        raise typer.Exit(1)


def _queue(title: str, queue: JsonObject) -> str:
    counts = f"{title}: {queue['running']} running, {queue['queued']} queued, {queue['waiting']} waiting."
    late = ", ".join(f"{queue[how]} {how}" for how in ("stalled", "overdue", "abandoned") if queue[how])
    return f"{counts} Of these: {late}." if late else f"{counts} None is stalled."


def _parts(operations: JsonObject) -> list[str]:
    if not (server := operations["server"]):
        return [f"Workers: {operations['workers']}. Schedulers: {operations['schedulers']}."]
    columns = ("role", "host", "pid", "state", "runs", "version")
    rows = ([each[key] for key in columns] for each in server["processes"])
    return [
        _queue("In all workspaces", server["queue"]),
        "",
        table(columns, rows, empty="No worker or scheduler is running."),
    ]


def _last_seen(entry: JsonObject) -> str:
    moments = [datetime.fromisoformat(entry[key]) for key in ("succeededAt", "failedAt") if entry[key]]
    return f"{max(moments).astimezone():%Y-%m-%d %H:%M}" if moments else ""
