"""What the commands that use the API share."""

from collections.abc import Callable
from typing import Annotated

import typer

from editor.cli.output import CommandError, JsonFlag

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


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    found = {}
    for text in texts or ():
        named, _, configured = (part.strip() for part in text.partition("="))
        if not (named and configured):
            raise CommandError("invalid-binding", f'"{text}" is not a pair. Write it as {option} NAMED=CONFIGURED.')
        found[named] = configured
    return found
