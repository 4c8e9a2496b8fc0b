"""What a workspace has configured, as far as deployments care. Reading it connects to nothing."""

from functools import cached_property

from editor.connections.catalogue import tools_of
from editor.connections.models import Credential, Toolset
from editor.connections.services import model_roles
from providers.config.toolsets import STD
from providers.tools.policies import governed
from runtime.ports import ToolInfo


class Supply:
    def __init__(self, workspace_id: int) -> None:
        self.workspace_id = workspace_id
        self._tools: dict[str, dict[str, ToolInfo]] = {}

    @cached_property
    def toolsets(self) -> dict[str, Toolset]:
        return {STD: Toolset(name=STD)} | {row.name: row for row in Toolset.objects.in_workspace(self.workspace_id)}

    @cached_property
    def model_roles(self) -> set[str]:
        return model_roles(self.workspace_id)

    @cached_property
    def credentials(self) -> set[str]:
        return set(Credential.objects.in_workspace(self.workspace_id).values_list("name", flat=True))

    def listed(self, toolset: str) -> dict[str, ToolInfo]:
        """Empty if it has never answered."""
        if toolset not in self._tools:
            self._tools[toolset] = tools_of(self.toolsets[toolset]) if toolset in self.toolsets else {}
        return self._tools[toolset]

    def tool(self, name: str) -> ToolInfo | None:
        toolset, _, short = name.partition("/")
        return self.listed(toolset).get(short)

    def presumed(self, name: str) -> ToolInfo:
        """The tool under its toolset's rules, even if it is not listed."""
        toolset, _, short = name.partition("/")
        row = self.toolsets.get(toolset)
        return self.tool(name) or (governed(ToolInfo(short), toolset, row.sealed_entry) if row else ToolInfo(name))
