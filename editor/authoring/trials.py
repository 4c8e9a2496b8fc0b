"""Running a draft, or part of one, as a test."""

from uuid import UUID

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.authoring.shapes import PartialRunIn
from editor.deployments.access import require_may_test
from editor.rest.problems import not_found
from editor.runs.shapes import RunOut, StartIn
from editor.runs.starting import Target, start
from editor.versions.publishing import snapshot_draft
from editor.workflows.models import Version
from runtime.language.data import JsonObject


def start_test(actor: Actor, name: str, run_id: UUID, body: StartIn) -> RunOut:
    return _start(actor, *snapshot_draft(actor, name), run_id, body)


def start_partial(actor: Actor, name: str, node: str, run_id: UUID, body: PartialRunIn) -> RunOut:
    from editor.authoring.partial.freezing import freeze
    from editor.authoring.partial.one_step import one_step
    from editor.authoring.partial.up_to import up_to
    from editor.authoring.reading import Reading
    from editor.authoring.scenes import scene_of

    actor.require(Role.EDITOR)
    reading, given = Reading(actor, name), body.input
    if (target := reading.outline.by_id.get(node)) is None:
        raise not_found("node", node)
    if body.extent == "step":
        scene = scene_of(reading, node, body.run, body.step)
        part = one_step(reading, target, scene)
        given = given if "input" in body.model_fields_set else scene.names.get("input", given)
    else:
        part = up_to(reading, target, inclusive=body.extent == "up-to")
    return _start(actor, freeze(reading, part), part.pins, run_id, StartIn(input=given, context=body.context))


def _start(actor: Actor, version: Version, pins: JsonObject, run_id: UUID, body: StartIn) -> RunOut:
    require_may_test(actor, version.grants)
    started = start(actor, Target(version.workflow_id, version.id, version.hash, pins=pins), run_id, body, None)
    assert started
    return started
