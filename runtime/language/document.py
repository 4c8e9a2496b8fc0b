"""A whole workflow document."""

from typing import Annotated, Any, Literal

from pydantic import Field

from runtime.nodes import AnyNode
from runtime.nodes.child_workflow import ChildWorkflow
from runtime.nodes.fields import JsonSchema, Name, Part, RouteName, Value
from runtime.nodes.graph import Graph as Graph

Slug = Annotated[str, Field(max_length=100, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
DOCUMENT_FORMAT = 1
Format = Annotated[
    int, Field(ge=1, le=DOCUMENT_FORMAT, strict=True, description="The version of the document format. Absent means 1.")
]


class ToolPermission(Part):
    id: Name | None = Field(None, description="A short name for nodes and models to use.")
    tool: str = Field(pattern=r"^[^/\s]+/\S+$", description="toolset/tool, or workflow/NAME.")
    consent: Literal["inherit", "ask"] = Field("inherit", description="The stricter of this and the policy wins.")
    required: bool = Field(True, strict=True, description="If false, the tool may be absent.")

    @property
    def name(self) -> str:
        return self.id or self.tool


class Grant(Part):
    grant: str
    source: Literal["invoker", "creator"] = Field("invoker", description="The person who must hold the grant.")


class Permissions(Part):
    tools: list[ToolPermission] = []
    hosts: list[str] = Field([], description="Where http nodes may go: host or host:port.")
    resources: list[str] = Field([], description="The URI prefixes that std/read_resource may read.")
    grants: list[Grant] = []

    def find_tool(self, name: str) -> ToolPermission | None:
        """By id or full name. If several permissions match, one that asks for consent wins."""
        matches = [permission for permission in self.tools if name in (permission.id, permission.tool)]
        return min(matches, key=lambda permission: permission.consent != "ask", default=None)


class Budget(Part):
    usd: float | None = Field(None, gt=0, description="Past this, a person is asked for more.")
    tokens: int | None = Field(None, gt=0, description="Past this, a person is asked for more.")
    steps: int = Field(100_000, gt=0, description="Past this, the run fails. Counted per event in on-trigger.")


class PinnedStep(Part):
    route: RouteName | None = Field(None, description="By default the node's first main route.")
    output: Value = None


class Pin(Part):
    steps: list[PinnedStep] = Field(min_length=1, description="One for each visit. The last repeats.")
    unless_model: bool = Field(False, description="Apply only while the node's model role is not configured.")


class Workflow(Graph):
    format: Format = 1
    kind: Literal["workflow"] = "workflow"
    name: Slug
    title: str | None = None
    description: str | None = Field(None, description="Markdown.")
    categories: list[str] = []
    input_schema: JsonSchema = Field(None, description="Defaults are filled in before the input is checked.")
    output_schema: JsonSchema = None
    state_schema: JsonSchema = Field(None, description="Each property may have a default and a reducer.")
    outcomes: list[RouteName] | None = Field(None, min_length=1, description="Business results. By default [ok].")
    permissions: Permissions = Permissions()
    budget: Budget = Budget()
    layout: dict[str, Any] = Field({}, description="Positions and notes on the canvas. They never affect a run.")
    pins: dict[str, Pin] = Field({}, description="Outputs that stand in for nodes in test runs, never in deployments.")

    @property
    def outcome_names(self) -> list[str]:
        return self.outcomes or ["ok"]

    def child_names(self) -> set[str]:
        """The workflows that this one runs, as nodes or as tools."""
        tools = (permission.tool.partition("/") for permission in self.permissions.tools)
        as_nodes = {node.workflow for node in self.all_nodes() if isinstance(node, ChildWorkflow)}
        return as_nodes | {name for toolset, _, name in tools if toolset == "workflow"}


Workflow.model_rebuild(_types_namespace={"AnyNode": AnyNode})
