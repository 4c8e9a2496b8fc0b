"""A run, cut down to what explains how it went."""

from uuid import UUID

from editor.accounts.actors import Actor
from editor.assistant.briefing import as_text, bounded
from editor.runs.lookups import document_of, find_run, visible_runs
from editor.runs.storage.reading import as_shown, last_seq, read_events
from editor.versions.diffing import difference
from editor.workflows.models import Workflow

LAST_EVENTS = 40
FIELD_LENGTH = 800
DIFF_LENGTH = 6000


def run_report(actor: Actor, workflow: Workflow, run_id: UUID | None) -> str:
    """Without a run, of the workflow's latest that failed."""
    failed = visible_runs(actor).filter(workflow=workflow, status="failed").order_by("-created_at")
    run_id = run_id or failed.values_list("id", flat=True).first()
    if run_id is None:
        return "No run of this workflow has failed."
    run = find_run(actor, run_id).model_dump(mode="json", by_alias=True)
    after = max(1, last_seq(run_id.hex) - LAST_EVENTS)
    events = map(as_shown, [*read_events(run_id.hex, 0, 1), *read_events(run_id.hex, after, LAST_EVENTS)])
    lines = [as_text({key: bounded(value, FIELD_LENGTH) for key, value in each.items()}) for each in (run, *events)]
    changes = difference(document_of(actor, run_id), workflow.document, ("as it ran", "the draft")).text
    since = f"The draft has changed since:\n{changes[:DIFF_LENGTH]}" if changes else "It ran the draft as it is now."
    return "\n".join(["The run, its first event and its last events:", *lines, since])
