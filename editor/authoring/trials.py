"""Running a draft as a test."""

from uuid import UUID

from editor.accounts.actors import Actor
from editor.runs.shapes import RunOut, StartIn
from editor.runs.starting import Target, start
from editor.versions.publishing import snapshot_draft


def start_test(actor: Actor, name: str, run_id: UUID, body: StartIn) -> RunOut:
    version, pins = snapshot_draft(actor, name)
    # Tools have their policies, but nothing stands between a draft and a host except whoever runs it.
    if any(grant.startswith(("host:", "credential:", "resource:")) for grant in version.grants):
        actor.require_person("test a draft that reaches hosts or resources, since that approves its grants")
    started = start(actor, Target(version.workflow_id, version.id, version.hash, pins=pins), run_id, body, None)
    assert started
    return started
