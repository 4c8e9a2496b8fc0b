"""The list of workflows, when it is searched."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.rest.paging import Page, paginate, paginate_list
from editor.search.services import find
from editor.workflows.models import Workflow
from editor.workflows.shapes import SearchIn

Item = TypeVar("Item")


def page_of_workflows(
    actor: Actor, search: SearchIn, rows: QuerySet[Workflow], cursor: str | None, show: Callable[[Workflow], Item]
) -> Page[Item]:
    """Those of `rows` that `search.q` finds: the best first, unless another order is asked for."""
    if search.q.strip():
        names = find(actor, search.q, ["workflow", "playbook"], archived=search.archived).names
        if search.sort is None:
            return _best_first(rows, names, cursor, show)
        rows = rows.filter(name__in=names)
    return paginate(rows, cursor, order=["-updated_at", "-id"] if search.sort == "updated" else ["name"], show=show)


def page_in_order(names: Sequence[str], cursor: str | None) -> Page[str]:
    page = paginate_list(range(len(names)), cursor, key="{:07}".format)
    return Page(items=[names[place] for place in page.items], next=page.next)


def _best_first(
    rows: QuerySet[Workflow], names: list[str], cursor: str | None, show: Callable[[Workflow], Item]
) -> Page[Item]:
    wanted = set(rows.values_list("name", flat=True))
    page = page_in_order([name for name in names if name in wanted], cursor)
    by_name = {row.name: row for row in rows.filter(name__in=page.items)}
    return Page(items=[show(by_name[name]) for name in page.items if name in by_name], next=page.next)
