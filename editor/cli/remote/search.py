import sys
from textwrap import shorten
from typing import Annotated

import typer

from editor.cli.client import Client
from editor.cli.output import JsonFlag, show, table

_NOTES = {
    "preparing": "Matching by meaning is still being prepared, so more may be found in a minute.",
    "failed": "Only words were matched: the embedding model could not be loaded. The server's log says why.",
}


def register(app: typer.Typer) -> None:
    app.command()(search)


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="What to find.")],
    kind: Annotated[list[str] | None, typer.Option(help="workflow, playbook or tool. May be repeated.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=100, help="The most to list.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """Find workflows, playbooks and tools, best first."""
    found = Client().send("GET", "/search", q=" ".join(words), kind=kind, limit=limit)
    rows = [
        (hit["kind"], hit["name"], shorten(hit["description"] or hit["title"], 70, placeholder=" …"))
        for hit in found["items"]
    ]
    more = f"\n{left} more. Raise --limit, or add a word." if (left := found["total"] - len(rows)) else ""
    show(found, table(("kind", "name", "about"), rows, empty="Nothing matches.") + more, as_json=as_json)
    if note := _NOTES.get(found["meaning"]):
        print(note, file=sys.stderr)
