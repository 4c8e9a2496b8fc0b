"""Holds a run to the terms that its deployment was approved on, whatever has been configured since."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from editor.deployments.terms import Grant, Terms, stricter
from editor.deployments.validation import drift_message
from editor.versions.contracts import breaking_changes, contract_of
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ModelReply, ModelRequest, Models, Outside, ToolContext, ToolInfo, ToolResult, Tools


def held_to(terms: Terms, outside: Outside) -> Outside:
    """Hosts and resources need nothing here: they come from the version, which cannot change."""
    return replace(outside, tools=_GrantedTools(terms, outside.tools), models=_GrantedModels(terms, outside.models))


def _granted(terms: Terms, kind: str, name: str) -> Grant:
    if (grant := terms.grants.get(f"{kind}:{name}")) is None:
        raise CallError(kind, f'This deployment has no grant for the {kind} "{name}". Deploy it again.')
    return grant


@dataclass(frozen=True, slots=True)
class _GrantedTools:
    terms: Terms
    tools: Tools

    async def describe(self, name: str) -> ToolInfo | None:
        grant = _granted(self.terms, "tool", name)
        if (tool := await self.tools.describe(name)) is None:
            return None
        if grant.contract and (changes := breaking_changes(grant.contract, contract_of(tool))):
            if not grant.required:
                return None
            raise CallError("tool", f"{drift_message(name, changes)} Nothing was sent.")
        return replace(tool, policy=stricter(tool.policy, grant.policy or "ask"))

    async def call(self, name: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        _granted(self.terms, "tool", name)
        return await self.tools.call(name, arguments, caller)


@dataclass(frozen=True, slots=True)
class _GrantedModels:
    terms: Terms
    models: Models

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        role = _granted(self.terms, "model", self.terms.model_roles.get(request.role, request.role)).name
        return await self.models.complete(replace(request, role=role), on_text)
