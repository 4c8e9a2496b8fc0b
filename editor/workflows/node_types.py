"""The palette: each node type's declaration as data."""

from functools import cache
from inspect import cleandoc

from pydantic import Field

from editor.rest.shapes import Out
from runtime.language.data import JsonObject
from runtime.nodes import NODE_TYPES
from runtime.nodes.base import Family


class RoutesOut(Out):
    main: list[str]
    optional: list[str]


class NodeTypeOut(Out):
    type: str
    title: str
    description: str
    family: Family
    routes: RoutesOut
    node_schema: JsonObject = Field(alias="schema")
    input_shape: JsonObject | None
    """The JSON Schema of the computed `input`, for types that need a particular one."""


@cache
def node_types() -> list[NodeTypeOut]:
    return [
        NodeTypeOut(
            type=name,
            title=declared.title,
            description=cleandoc(declared.__doc__ or ""),
            family=declared.family,
            routes=RoutesOut.model_validate(declared.routes),
            node_schema=declared.model_json_schema(),
            input_shape=declared.input_shape,
        )
        for name, declared in NODE_TYPES.items()
    ]
