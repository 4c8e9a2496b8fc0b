"""Each process keeps a workspace's entries, and asks the database only which of them have changed."""

from collections.abc import Iterator
from uuid import UUID

from editor.connections.catalogue import catalogued_tools
from editor.search.entries import Entry, tool_entry, workflow_entry
from editor.workflows.lookups import live_workflows

_MOST_NAMED = 500

# By workspace. An inner dict is replaced and never changed, so threads need no lock.
_workflows: dict[int, dict[tuple[UUID, int], Entry]] = {}
_tools: dict[int, dict[tuple[str, str], Entry]] = {}


def workflow_entries(workspace_id: int, *, archived: bool = False) -> list[Entry]:
    rows = live_workflows(workspace_id).values_list("uid", "revision", "archived")
    is_archived = {(uid, revision): flag for uid, revision, flag in rows}
    known = _workflows.get(workspace_id, {})
    if known.keys() != is_archived.keys():
        kept = {key: known[key] for key in is_archived if key in known}
        changed = {uid: (uid, revision) for uid, revision in is_archived if (uid, revision) not in known}
        # One that is saved again meanwhile is kept under its earlier revision, and so is read again next time.
        known = kept | {changed[uid]: entry for uid, entry in _read(workspace_id, set(changed))}
        _workflows[workspace_id] = known
    return [entry for key, entry in known.items() if is_archived[key] == archived]


def tool_entries(workspace_id: int) -> list[Entry]:
    known = _tools.get(workspace_id, {})
    keys = ((tool.name, tool.description) for tool in catalogued_tools(workspace_id))
    current = _tools[workspace_id] = {key: known.get(key) or tool_entry(*key) for key in keys}
    return list(current.values())


def _read(workspace_id: int, uids: set[UUID]) -> Iterator[tuple[UUID, Entry]]:
    rows = live_workflows(workspace_id)
    if len(uids) <= _MOST_NAMED:
        rows = rows.filter(uid__in=uids)
    return ((uid, workflow_entry(document)) for uid, document in rows.values_list("uid", "document") if uid in uids)
