"""What the checker knows beyond the document."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from runtime.engine.tools import WORKFLOW_TOOLSET, workflow_as_tool
from runtime.language.document import Workflow
from runtime.ports import ToolInfo


@dataclass(frozen=True, slots=True)
class Catalogue:
    """What is absent is unknown, not missing."""

    tools: Mapping[str, ToolInfo] = field(default_factory=dict)
    """By logical `toolset/tool` name."""
    workflows: Mapping[str, Workflow] = field(default_factory=dict)

    def workflow_behind(self, tool: str) -> Workflow | None:
        toolset, _, name = tool.partition("/")
        return self.workflows.get(name) if toolset == WORKFLOW_TOOLSET else None

    def describe(self, tool: str) -> ToolInfo | None:
        child = self.workflow_behind(tool)
        return workflow_as_tool(child.name, child) if child else self.tools.get(tool)
