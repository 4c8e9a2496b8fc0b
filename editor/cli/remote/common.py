"""What the commands that use the API share."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from editor.cli.output import CommandError, JsonFlag
from runtime.language.data import Json

Limit = Annotated[int, typer.Option(min=1, help="The most to list.")]


def family(purpose: str, listing: Callable[..., None]) -> typer.Typer:
    """With no command after its name, a family lists."""
    commands = typer.Typer(help=purpose)
    commands.command("list")(listing)

    @commands.callback(invoke_without_command=True)
    def by_default(context: typer.Context, as_json: JsonFlag = False) -> None:
        if context.invoked_subcommand is None:
            listing(as_json=as_json)

    return commands


def read_json(option: str, given: str) -> Json:
    """`@FILE` reads a file, and `@-` standard input."""
    text = sys.stdin.buffer.read() if given == "@-" else Path(given[1:]).read_bytes() if given[:1] == "@" else given
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        detail = f"""{option} is not JSON: {error}. Write it as '{{"key": "value"}}', or @FILE."""
        raise CommandError("invalid-input", detail) from None
    return value


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    found = {}
    for text in texts or ():
        named, _, configured = (part.strip() for part in text.partition("="))
        if not (named and configured):
            raise CommandError("invalid-binding", f'"{text}" is not a pair. Write it as {option} NAMED=CONFIGURED.')
        found[named] = configured
    return found
