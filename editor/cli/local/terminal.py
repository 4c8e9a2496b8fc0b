"""The terminal. Whatever a workflow, a tool or a model wrote is printed as text, never as markup or control codes."""

import io
import json
import sys

from rich.console import Console
from rich.text import Text

from editor.cli.output import harmless
from runtime.language.data import Json

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="backslashreplace")  # As on stderr, so that a locale without "✓" fails no command.

output = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def line(*parts: str | tuple[str, str]) -> Text:
    """Each part is text, or text and its style."""
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((harmless(text, "\ufffd"), style) for text, style in styled))


def readable(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
