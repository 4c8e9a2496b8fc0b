"""A workflow and its children, indexed and compiled once for all their runs."""

from collections.abc import Callable, Mapping
from functools import cached_property

from runtime.engine.joins import feeders_of
from runtime.engine.state import Scope, Step
from runtime.engine.store import Store, written_value_schema
from runtime.errors import StepError
from runtime.language.data import Json, JsonObject
from runtime.language.document import Workflow
from runtime.language.schemas import schema_for
from runtime.language.values import compile_value
from runtime.nodes.await_signal import AwaitSignal
from runtime.nodes.base import Node
from runtime.nodes.graph import Container, Graph
from runtime.nodes.on_trigger import OnTrigger
from runtime.nodes.tool_call import ToolCall


class Program:
    def __init__(self, workflow: Workflow) -> None:
        self.workflow = workflow
        self.nodes = {node.id: node for node in workflow.all_nodes()}
        self.graphs: dict[str | None, Graph] = {None: workflow}
        self.graphs |= {node.id: node.body for node in self.nodes.values() if isinstance(node, Container)}
        self.edges: dict[str, dict[str | None, list[str]]] = {node: {} for node in self.nodes}
        for graph in self.graphs.values():
            for connection in graph.connections:
                self.edges[connection.source].setdefault(connection.route, []).append(connection.to)
        declared = (workflow.state_schema or {}).get("properties", {})
        self._state_keys = {key: schema if isinstance(schema, dict) else {} for key, schema in declared.items()}
        self.reducers: dict[str, str] = {
            key: schema.get("reducer", "replace") for key, schema in self._state_keys.items()
        }
        self._targets: dict[tuple[str, str | None], tuple[str, ...]] = {}
        self._compiled: dict[int, Callable[[Mapping[str, Json]], Json]] = {}
        self._feeders: dict[str, frozenset[str]] = {}

    def targets(self, node: Node, route: str | None) -> tuple[str, ...]:
        """A connection that names no route stands for the main one."""
        key = (node.id, route)
        if key not in self._targets:
            edges = self.edges[node.id]
            unnamed = [] if route is None or node.routes.is_optional(route) else edges.get(None, [])
            self._targets[key] = tuple(dict.fromkeys([*edges.get(route, []), *unnamed] if route else []))
        return self._targets[key]

    def leaves_branch_open(self, node: Node) -> bool:
        return all(node.routes.is_optional(route) for route in self.edges[node.id])

    def compiled(self, value: Json) -> Callable[[Mapping[str, Json]], Json]:
        """`value` must be part of the document, which keeps it, and so its id, alive."""
        if id(value) not in self._compiled:
            self._compiled[id(value)] = compile_value(value)
        return self._compiled[id(value)]

    def feeders(self, join: str, container: str | None) -> frozenset[str]:
        if join not in self._feeders:
            self._feeders[join] = feeders_of(join, self.graphs[container])
        return self._feeders[join]

    def accept_input(self, given: Json) -> Json:
        """The input with its defaults filled in."""
        if self.workflow.input_schema is None:
            return given
        schema = schema_for(self.workflow.input_schema)
        given = schema.with_defaults(given)
        if mistake := schema.error(given):
            raise StepError("invalid-input", f'The input of "{self.workflow.name}" is not valid: {mistake}')
        return given

    def initial_state(self) -> Store:
        return Store({key: schema["default"] for key, schema in self._state_keys.items() if "default" in schema})

    @cached_property
    def write_schema(self) -> JsonObject:
        definitions = {key: part for key, part in (self.workflow.state_schema or {}).items() if "def" in key}
        properties = {key: written_value_schema(self.reducers[key], each) for key, each in self._state_keys.items()}
        return definitions | {"properties": properties, "additionalProperties": False}


class Plan:
    def __init__(self, workflow: Workflow, children: Mapping[str, Workflow] | None = None) -> None:
        self.root = Program(workflow)
        self.programs: dict[str | None, Program] = {None: self.root, workflow.name: self.root}
        self.programs |= {name: Program(child) for name, child in (children or {}).items()}

    def accept_signal(self, name: str, payload: Json) -> None:
        """Refuses a signal that no node could take, which would otherwise be lost or fail the run."""
        nodes = (node for program in self.programs.values() for node in program.nodes.values())
        listeners = [node for node in nodes if isinstance(node, AwaitSignal | OnTrigger)]
        schemas = [getattr(node, "payload_schema", None) or {} for node in listeners if node.signal == name]
        if not schemas:
            known = ", ".join(sorted({node.signal for node in listeners})) or "none"
            raise StepError("invalid-input", f'No node waits for a signal "{name}". This workflow takes: {known}.')
        if all(mistakes := [schema_for(schema).error(payload) for schema in schemas]):
            raise StepError("invalid-input", f'The signal "{name}" is not valid: {mistakes[0]}')

    def node_of(self, step: Step, scope: Scope) -> Node:
        return self.programs[scope.workflow].nodes[step.node] if step.parent is None else _AGENTS_OWN_CALL


_AGENTS_OWN_CALL = ToolCall(id="call", type="tool-call")
