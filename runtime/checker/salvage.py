"""Keeps what is readable of a document with bad fields, so that the rest of it is still checked."""

from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from runtime.language.data import Json, JsonObject
from runtime.language.document import Workflow
from runtime.language.field_errors import fields_of, meant_field
from runtime.language.plain import as_text
from runtime.language.problems import Path
from runtime.nodes import NODE_TYPES
from runtime.nodes.base import Node
from runtime.nodes.graph import Connection, Graph
from runtime.nodes.switch import Case

Model = TypeVar("Model", bound=BaseModel)
Doubts = dict[Path, set[str]]
"""For each part with a mistake, the fields whose meaning is unknown. Such a field holds its default, or None."""
MOST_GUESSES = 1000


@cache
def _adapter(model: type[BaseModel], key: str) -> TypeAdapter[Any]:
    declared = fields_of(model)[key][1]
    annotation: Any = Annotated[(declared.annotation, *declared.metadata, None)]
    return TypeAdapter(annotation)


def _as_map(written: Json) -> JsonObject:
    return written if isinstance(written, dict) else {}


class Salvage:
    def __init__(self) -> None:
        self.doubts: Doubts = {}
        self.guesses = 0

    def workflow(self, document: JsonObject) -> Workflow:
        return self.part(Workflow, document, ())

    def part(self, model: type[Model], written: Json, path: Path) -> Model:
        try:
            return model.model_validate(written)
        except ValidationError:
            written = _as_map(written)
        doubted = self.doubts[path] = self.misspelt(model, written)
        kept = {}
        for key, (name, declared) in fields_of(model).items():
            try:
                if key in written or declared.is_required():
                    kept[name] = self.field(model, key, written[key], (*path, key))
            except (KeyError, ValueError):
                doubted.add(key)
                kept[name] = None if declared.is_required() else declared.get_default()
        return model.model_construct(**kept)

    def misspelt(self, model: type[BaseModel], written: JsonObject) -> set[str]:
        strangers = [key for key in written if key not in fields_of(model)]
        self.guesses += len(strangers)
        if strangers and self.guesses > MOST_GUESSES:
            return set(fields_of(model))
        return {meant for key in strangers if (meant := meant_field(key, model, written))}

    def field(self, model: type[BaseModel], key: str, written: Json, path: Path) -> Json:
        if key == "body":
            return self.part(Graph, written, path)
        if key == "nodes" and isinstance(written, list):
            return [self.node(each, (*path, index)) for index, each in enumerate(written)]
        if key == "connections" and isinstance(written, list):
            return [self.part(Connection, each, (*path, index)) for index, each in enumerate(written)]
        if key == "cases" and isinstance(written, list):
            # A case whose route is known need not hide what is wrong with the others, or with the connections.
            return [Case(route=each["route"], when=each.get("when", True)) for each in map(_as_map, written)]
        if (key in ("id", "start") or model is Connection) and isinstance(written, str | int | float):
            return as_text(written)  # A badly spelt id still says which node is meant.
        return _adapter(model, key).validate_python(written)

    def node(self, written: Json, path: Path) -> Node:
        named = written.get("type") if isinstance(written, dict) else None
        node_type = NODE_TYPES.get(named) if isinstance(named, str) else None
        node = self.part(node_type or Node, written, path)
        if node_type is None:
            self.doubts.setdefault(path, set()).add("type")
        return node
