"""Each version, compiled once per process."""

import json
from functools import lru_cache

from editor.runs.storage.codec import as_json
from editor.workflows.lookups import require_workflow
from editor.workflows.models import Version
from runtime.engine.plan import Plan
from runtime.language.data import JsonObject
from runtime.language.loader import to_workflow
from runtime.playbooks.outline import is_playbook


def plan_for(version_id: int, version_hash: str, pins: JsonObject) -> Plan:
    return _compiled(version_id, version_hash, as_json(pins) if pins else "{}")


@lru_cache(maxsize=256)
def _compiled(version_id: int, version_hash: str, pins: str) -> Plan:
    """The hash is part of the key only so that a restored database cannot meet another version's plan."""
    version = Version.objects.get(id=version_id)
    if is_playbook(version.document):
        require_workflow(version.workflow, "signalled, forked, replayed or rewound")
    children = {name: to_workflow(document) for name, document in version.children.items()}
    return Plan(to_workflow(version.document | {"pins": json.loads(pins)}), children)
