"""`flowyard status`: how the server and its connections are doing."""

from datetime import datetime

import typer

from editor.cli.output import JsonFlag, one_line, show, table
from runtime.language.data import JsonObject


def status(as_json: JsonFlag = False) -> None:
    """The server, its queue, and how each provider and toolset last fared. Exits with 1 if runs are not being taken."""
    from editor.cli.client import Client

    client = Client()
    found = client.send("GET", "/status")
    entries = [(kind, each) for kind in ("provider", "toolset") for each in found[f"{kind}s"]]
    rows = [
        (kind, each["name"], each["type"], each["state"], each.get("tools"), _last_seen(each)) for kind, each in entries
    ]
    lines = [
        f"Flowyard {found['version']} at {client.url}, {found['mode']}",
        _queue(found["queue"]),
        "",
        table(("kind", "name", "type", "state", "tools", "as of"), rows, empty="No provider or toolset is configured."),
    ]
    failures = [
        f"{each['name']}: {one_line(each['error'])[:500]}"
        for _, each in entries
        if each["state"] == "failing" and each["error"]
    ]
    show(found, "\n".join([*lines, "", *failures]).rstrip(), as_json=as_json)
    if found["queue"]["stalled"]:
        raise typer.Exit(1)


def _queue(queue: JsonObject) -> str:
    counts = f"Runs: {queue['running']} running, {queue['queued']} queued."
    if queue["stalled"]:
        return f"{counts} No worker is taking {queue['stalled']} of them. Start or restart `flowyard worker`."
    return f"{counts} None is stalled."


def _last_seen(entry: JsonObject) -> str:
    moments = [datetime.fromisoformat(entry[key]) for key in ("succeededAt", "failedAt") if entry[key]]
    return f"{max(moments).astimezone():%Y-%m-%d %H:%M}" if moments else ""
