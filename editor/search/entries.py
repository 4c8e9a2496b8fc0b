"""What is searched: a workflow, a playbook or a tool, as words."""

import re
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal

from editor.workflows.outline import nodes_of, permitted_tools, summary_of
from editor.workflows.searching import SEARCHED_LENGTH, folded
from runtime.language.calls import field_of
from runtime.language.data import JsonObject

Kind = Literal["workflow", "playbook", "tool"]
KINDS: tuple[Kind, ...] = ("workflow", "playbook", "tool")

GIST_LENGTH = 400

_WORD = re.compile(r"[^\W_]+|[%#$]")
_STEP_TEXTS = ("label", "content", "condition")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    kind: Kind
    name: str
    title: str
    description: str
    categories: tuple[str, ...]
    fields: tuple[str, str, str, str, str]
    """Title, name, categories, description and contents, each as words with a space on either side."""
    text: str
    """All the fields, to rule an entry out at one look."""
    gists: tuple[str, str]
    """What is embedded: the title alone, since more text blurs it, and then with what follows it."""
    digest: str


def words_of(text: str) -> list[str]:
    return _WORD.findall(folded(text))


def spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def entry_of(
    kind: Kind, name: str, title: str, description: str, categories: tuple[str, ...] = (), contents: str = ""
) -> Entry:
    fields = (spaced(title), spaced(name), spaced(" ".join(categories)), spaced(description), spaced(contents))
    heading = as_words(title[:GIST_LENGTH])
    parts = (heading, description, ", ".join(categories), contents)
    gists = (heading, ". ".join(part[:GIST_LENGTH] for part in parts if part)[:GIST_LENGTH])
    digest = blake2b(repr(gists).encode(), digest_size=12).hexdigest()
    return Entry(kind, name, title, description[:SEARCHED_LENGTH], categories, fields, "".join(fields), gists, digest)


def workflow_entry(document: JsonObject) -> Entry:
    summary = summary_of(document)
    parts = [*(node for _, node in nodes_of(document)), *field_of(document, "steps", list)]
    contents = [*permitted_tools(document), *(field_of(part, key, str) for key in _STEP_TEXTS for part in parts)]
    return entry_of(
        "playbook" if document.get("kind") == "playbook" else "workflow",
        document["name"],
        summary["title"],
        summary["description"],
        tuple(summary["categories"]),
        " ".join(filter(None, contents)),
    )


def tool_entry(name: str, description: str) -> Entry:
    return entry_of("tool", name, name.partition("/")[2], description)


def as_words(title: str) -> str:
    """A title is often a name, such as `refund_order` or `listInvoices`."""
    return title if " " in title else re.sub(r"[-_.]+|(?<=[a-z])(?=[A-Z])", " ", title)
