"""What the node panel asks while someone types. Nothing here runs a node or calls anyone."""

from collections.abc import Mapping

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.authoring.reading import Reading
from editor.authoring.scenes import scene_of
from editor.authoring.shapes import (
    DataOut,
    FunctionOut,
    PreviewIn,
    PreviewOut,
    ShapeOut,
    Source,
    TypesOut,
    VocabularyOut,
)
from editor.connections.models import Credential
from editor.connections.services import model_roles
from runtime.checker.outline import Site
from runtime.checker.sight import names_at, names_by_field
from runtime.errors import StepError
from runtime.language.data import JsonObject
from runtime.language.filters import FILTERS, FUNCTIONS, TESTS
from runtime.language.shapes import ALL_KINDS, MAX_DEPTH, Shape
from runtime.language.values import as_text, compile_value, plain
from runtime.language.wording import kind_phrase

LONGEST_PREVIEW = 2000
MOST_SHAPES = 5000
_AFTER_A_PASS = ("result", "carry", "iteration", "event")
_OWN_NAMES = {"write": ("output",), "while": _AFTER_A_PASS, "carry": _AFTER_A_PASS, "until": _AFTER_A_PASS}


def types_at(actor: Actor, name: str, node: str) -> TypesOut:
    """A node that is not saved yet gets the names that every node has."""
    reading = Reading(actor, name)
    site, shapes = reading.outline.by_id.get(node), _Shapes()
    return TypesOut(
        by_field={field: shapes.of_each(names) for field, names in names_by_field(reading.flow, site).items()},
        names=shapes.of_each(names_at(reading.flow, site)),
        upstream=[source.id for source in site.readable()] if site else [],
        input_schema=_called_schema(reading, site) if site else None,
    )


def _called_schema(reading: Reading, site: Site) -> JsonObject | None:
    catalogue, written = reading.outline.catalogue, reading.written(site)
    given = written.get("input")
    permission = reading.outline.permission(given.get("tool") if isinstance(given, dict) else None)
    child = catalogue.workflows.get(str(written.get("workflow", "")))
    child = child or (catalogue.workflow_behind(permission.tool) if permission else None)
    return child.input_schema if child else None


class _Shapes:
    """Shapes share their parts, so written out in full they could be vast."""

    def __init__(self) -> None:
        self.written = 0

    def of_each(self, shapes: Mapping[str, Shape], depth: int = 0) -> dict[str, ShapeOut]:
        return {key: self.of(shape, depth) for key, shape in shapes.items()}

    def of(self, shape: Shape, depth: int) -> ShapeOut:
        self.written += 1
        kinds = [] if shape.kinds == ALL_KINDS else sorted(shape.kinds)
        if depth > MAX_DEPTH or self.written > MOST_SHAPES:
            return ShapeOut(kinds=kinds)
        item = self.of(shape.item, depth + 1) if shape.item and "array" in kinds else None
        return ShapeOut(kinds=kinds, keys=self.of_each(shape.keys, depth + 1), item=item)


def data_at(actor: Actor, name: str, node: str, source: Source) -> DataOut:
    scene = scene_of(Reading(actor, name), node, source.run, source.step)
    run = {"run": scene.run and scene.run.id, "run_at": scene.run and scene.run.created_at}
    seen = {"names": scene.names, "own_names": scene.own_names, "last": scene.last}
    return DataOut.model_validate(run | seen | {"reached": scene.is_reached})


def preview(actor: Actor, name: str, node: str, body: PreviewIn) -> PreviewOut:
    actor.require(Role.EDITOR)
    scene = scene_of(Reading(actor, name), node, body.run, body.step)
    own = {key: scene.own_names[key] for key in _OWN_NAMES.get(body.field, ()) if key in scene.own_names}
    try:
        result = compile_value(plain(body.value))(scene.names | own)
    except StepError as error:
        return PreviewOut(error=error.message)
    text = as_text(result)
    return PreviewOut(text=text[:LONGEST_PREVIEW] + "…" * (len(text) > LONGEST_PREVIEW), kind=kind_phrase(result))


def vocabulary(actor: Actor) -> VocabularyOut:
    functions = [
        {"name": name, "kind": registry.noun, "usage": function.usage, "description": function.body.__doc__ or ""}
        for registry in (FILTERS, TESTS, FUNCTIONS)
        for name, function in registry.items()
        if name.isidentifier()
    ]
    credentials = Credential.objects.visible_to(actor).values_list("name", flat=True)
    return VocabularyOut(
        functions=list(map(FunctionOut.model_validate, functions)),
        model_roles=sorted(model_roles(actor.workspace_id)),
        credentials=sorted(credentials) if actor.has_role(Role.EDITOR) else [],
    )
