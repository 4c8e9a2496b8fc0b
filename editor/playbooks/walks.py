"""Walking a playbook: the server hands out one step at a time, and records what the walker reports."""

from functools import lru_cache
from uuid import UUID, uuid4, uuid5

from django.db import transaction
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.deployments.access import require_caller
from editor.playbooks import journal
from editor.playbooks.reports import kept, repeats, route_of
from editor.playbooks.shapes import StepReportIn, VersionChoice, WalkIn, WalkOut
from editor.rest.problems import Refusal, not_found
from editor.runs.lookups import visible_runs
from editor.runs.models import Run
from editor.versions.publishing import find_version, freeze_playbook, stored_once
from editor.workflows.lookups import find_workflow, published_versions
from editor.workflows.models import Version, Workflow
from editor.workflows.services import announce
from runtime.playbooks import walking
from runtime.playbooks.walking import Course, Turn


def find_playbook(actor: Actor, name: str, *, lock: bool = False) -> Workflow:
    if not (playbook := find_workflow(actor, name, lock=lock)).is_playbook:
        raise Refusal(409, "not-a-playbook", f'"{name}" is a workflow. Start a run of it, or name a playbook.')
    return playbook


@transaction.atomic
def start_walk(actor: Actor, name: str, wanted: WalkIn, key: str | None = None) -> tuple[WalkOut, bool]:
    """The walk, and whether it is new: a `key` that this walker has used on this playbook gives the first one."""
    require_caller(actor, None, ())
    playbook = find_playbook(actor, name, lock=True)
    run_id = uuid5(playbook.uid, ascii((actor.username, key))) if key else uuid4()
    if key and Run.objects.filter(id=run_id).exists():
        return find_walk(actor, run_id), False
    if playbook.archived:
        raise Refusal(409, "archived", f'The playbook "{name}" is archived. Restore it to walk it.')
    given = kept("input", wanted.input)
    version = published_choice(playbook, wanted.version) or stored_once(freeze_playbook(playbook))
    run = Run.objects.create(
        id=run_id,
        workspace_id=playbook.workspace_id,
        workflow=playbook,
        version=version,
        invoker=actor.username,
        setup={"trigger": "walk", "pins": {}, "byAgent": actor.is_agent},
        created_at=timezone.now(),
        status="waiting",
        summary=journal.summary_after({}),
        has_journal=True,
    )
    journal.record(run, _course(version.pk, version.hash).begin(given))
    announce(playbook)
    return _shown(run), True


def published_choice(playbook: Workflow, wanted: VersionChoice) -> Version | None:
    """None means the draft."""
    if isinstance(wanted, int):
        return find_version(playbook, wanted)
    return None if wanted == "draft" else published_versions(playbook).first()


@transaction.atomic
def find_walk(actor: Actor, run_id: UUID) -> WalkOut:
    # Locked, so that its status and its journal are of one moment.
    return _shown(_locked_walk(actor, run_id))


@transaction.atomic
def report_step(actor: Actor, run_id: UUID, report: StepReportIn) -> WalkOut:
    """The first report of a turn counts. The same one again changes nothing, and any other is refused."""
    require_caller(actor, None, ())
    run = _locked_walk(actor, run_id)
    if run.invoker != actor.username:
        raise Refusal(403, "forbidden", f"Only {run.invoker}, who started this walk, may report on it.")
    turn, result = journal.latest_turn(run), kept("result", report.result)
    if run.has_ended or report.turn != turn.number:
        _require_repeat(run, turn, report)
    elif report.error:
        journal.record(run, walking.fail(turn, report.error, result))
    else:
        course = _course(run.version_id, run.version.hash)
        journal.record(run, course.finish(turn, route_of(report, course.steps[turn.step]), result))
    return _shown(run)


def _require_repeat(run: Run, turn: Turn, report: StepReportIn) -> None:
    is_past = report.turn <= turn.number
    if is_past and repeats(report, journal.closing_of(run, report.turn)):
        return
    walk = _shown(run).model_dump(mode="json", by_alias=True)
    if run.has_ended:
        raise Refusal(409, "run-ended", f"This walk has ended: it is {run.status}.", walk=walk)
    code, cause = ("already-reported", "was reported otherwise") if is_past else ("wrong-turn", "has not come yet")
    detail = f'Turn {report.turn} {cause}, so nothing changed. The walk is at turn {turn.number}, on "{turn.step}".'
    raise Refusal(409, code, detail, walk=walk)


def _locked_walk(actor: Actor, run_id: UUID) -> Run:
    walks = visible_runs(actor).filter(workflow__kind="playbook").select_related("workflow", "version")
    slim = walks.defer("workflow__document", "version__document")
    if (run := slim.select_for_update(of=("self",)).filter(id=run_id).first()) is None:
        raise not_found("walk", run_id)
    return run


def _shown(run: Run) -> WalkOut:
    turn = journal.latest_turn(run)
    step = None if run.has_ended else _course(run.version_id, run.version.hash).steps[turn.step]
    whose = {"id": run.id, "playbook": run.workflow.name, "version": run.version.number, "walker": run.invoker}
    standing = {"status": run.status, "turn": turn.number, "step": step, "by_agent": run.setup["byAgent"]}
    return WalkOut.model_validate(whose | standing | {"output": run.output, "error": run.summary["error"]})


@lru_cache(maxsize=32)
def _course(version_id: int, version_hash: str) -> Course:
    """The hash is part of the key only so that a restored database cannot meet another version's steps."""
    return Course(Version.objects.get(id=version_id).document)
