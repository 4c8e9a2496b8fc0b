"""Nodes and their connections: a workflow's top level, or a body."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from runtime.nodes.base import Node
from runtime.nodes.fields import Name, Part, RouteName

if TYPE_CHECKING:
    from runtime.nodes import AnyNode


class Connection(Part):
    source: Name = Field(alias="from")
    route: RouteName | None = Field(None, description="May be left out when the node has one main route.")
    to: Name


class Graph(Part):
    start: Name = Field(description="The id of the first node.")
    nodes: "list[AnyNode]"
    connections: list[Connection] = []

    def all_nodes(self) -> Iterator[Node]:
        for node in self.nodes:
            yield node
            if isinstance(node, Container):
                yield from node.body.all_nodes()


class Container(Node):
    """A node that runs a graph of its own."""

    body: Graph = Field(json_schema_extra={"x-editor": "body"})

    family = "container"
