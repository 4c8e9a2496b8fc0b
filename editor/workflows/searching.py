"""Filtering workflows. Text is folded here and not by the database, so that SQLite and PostgreSQL find the same."""

import unicodedata
from collections import Counter

from django.db.models import Count, Exists, OuterRef, QuerySet

from editor.accounts.actors import Actor
from editor.workflows.lookups import live_workflows
from editor.workflows.models import Version, Workflow
from editor.workflows.shapes import CategoryOut, SearchIn
from runtime.language.data import JsonObject

SEARCHED_LENGTH = 4000
MOST_CATEGORIES = 50


def category_columns(summary: JsonObject) -> tuple[str, str]:
    """`categories`, and `search_text`: each of them folded, between line ends."""
    labels = {folded(label): _one_line(label[:200]) for label in summary["categories"][:MOST_CATEGORIES]}
    labels.pop("", None)
    return "\n".join(labels.values()), "\n".join(["", *map(folded, labels.values()), ""])


def matching(actor: Actor, search: SearchIn) -> QuerySet[Workflow]:
    """Whatever `q` says: words are for `editor.search`."""
    rows = live_workflows(actor.workspace_id).filter(archived=search.archived)
    if search.category:
        rows = rows.filter(search_text__contains=f"\n{folded(search.category)}\n")
    if search.published:
        rows = rows.filter(Exists(Version.objects.filter(workflow=OuterRef("pk"), number__isnull=False)))
    return rows.filter(name__in=search.name) if search.name else rows


def categories(actor: Actor, *, archived: bool) -> list[CategoryOut]:
    """The most used first. Spellings that differ only in case or accents count as one."""
    rows = live_workflows(actor.workspace_id).filter(archived=archived).values_list("categories")
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for labels, amount in rows.annotate(amount=Count("id")).order_by("-amount", "categories"):
        for label in labels.splitlines():
            counts[spellings.setdefault(folded(label), label)] += amount
    found = (CategoryOut(name=name, count=count) for name, count in counts.items())
    return sorted(found, key=lambda category: (-category.count, category.name))


def _one_line(text: str) -> str:
    # PostgreSQL can neither store nor look for a NUL.
    return " ".join(text.replace("\0", " ").split())


def folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text[:SEARCHED_LENGTH]).casefold()
    if letters.isascii():
        return _one_line(letters)
    return _one_line("".join(letter for letter in letters if not unicodedata.combining(letter)))
