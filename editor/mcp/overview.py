"""What a workspace has, in a size that does not grow with it."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import chain, islice, zip_longest

from editor.deployments.services import deployments_for
from editor.mcp.bounding import present
from editor.mcp.declaring import Call, Tool
from editor.rest.shapes import In
from editor.workflows import searching
from editor.workflows.shapes import SearchIn
from runtime.language.data import JsonObject
from runtime.language.wording import excerpt

MOST_CATEGORIES = 30
MOST_ENTRIES = 60
MOST_DEPLOYMENTS = 20
NO_CATEGORY = "(none)"

overview = Tool(
    "overview",
    "Overview",
    "Start here: the names and descriptions of this workspace's workflows and playbooks by category, and of its "
    "deployments. In a large workspace it shows the most recently edited.",
    only_reads=True,
)

_folded = lru_cache(maxsize=1000)(searching.folded)


class NothingIn(In):
    pass


@overview.action()
def show_overview(call: Call, given: NothingIn) -> JsonObject:
    rows = searching.matching(call.actor, SearchIn())
    labels = dict(rows.order_by("-updated_at", "-id").values_list("name", "categories"))
    members = _by_category(labels)
    largest = sorted(members, key=lambda category: (-len(members[category]), category))[:MOST_CATEGORIES]
    # One from each category in turn, so that a large one does not crowd out the rest.
    turns = zip_longest(*([(category, name) for name in members[category][:MOST_ENTRIES]] for category in largest))
    chosen = list(islice(filter(None, chain.from_iterable(turns)), MOST_ENTRIES))
    summaries = dict(rows.filter(name__in=[name for _, name in chosen]).values_list("name", "summary"))
    categories: dict[str, JsonObject] = {category: {} for category in largest}
    for category, name in chosen:
        if summary := summaries.get(name):
            categories[category].setdefault(f"{summary.get('kind', 'workflow')}s", {})[name] = brief(summary)
    for category, shown in Counter(category for category, _ in chosen).items():
        categories[category] |= present({"more": len(members[category]) - shown or None})
    return {
        "total": len(labels),
        "categories": categories,
        "moreCategories": len(members) - len(largest) or None,
        **_deployments(call),
        "hint": "Find the rest with `workflow` search or list." if len(summaries) < len(labels) else None,
    }


def brief(summary: JsonObject) -> str:
    return excerpt(summary["description"] or summary["title"], 120)


def _by_category(labels: dict[str, str]) -> dict[str, list[str]]:
    members, spellings = defaultdict(list), dict[str, str]()
    for name, lines in labels.items():
        for label in lines.splitlines() or [NO_CATEGORY]:
            members[spellings.setdefault(_folded(label), label)].append(name)
    return members


def _deployments(call: Call) -> JsonObject:
    rows = deployments_for(call.actor)
    latest = rows.order_by("-updated_at").values_list("name", "version__workflow__summary")[:MOST_DEPLOYMENTS]
    shown = {name: brief(summary) for name, summary in latest}
    return {"deployments": shown, "moreDeployments": rows.count() - len(shown) or None}
