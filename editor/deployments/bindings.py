"""Bindings point the toolsets that a workflow names at configured ones."""

from collections.abc import Iterable, Mapping

from editor.connections.models import Toolset
from editor.problems import Refusal
from providers.config.toolsets import STD, WORKFLOW

_TOOL = "tool:"


def bound_grants(grants: Iterable[str], bindings: Mapping[str, str]) -> list[str]:
    return sorted({_bind(grant, bindings) for grant in grants})


def _bind(grant: str, bindings: Mapping[str, str]) -> str:
    toolset, _, tool = grant.removeprefix(_TOOL).partition("/")
    return f"{_TOOL}{bindings.get(toolset, toolset)}/{tool}" if grant.startswith(_TOOL) else grant


def check_bindings(workspace_id: int, grants: Iterable[str], bindings: Mapping[str, str]) -> None:
    named = {grant.removeprefix(_TOOL).partition("/")[0] for grant in grants if grant.startswith(_TOOL)}
    configured = set(Toolset.objects.in_workspace(workspace_id).values_list("name", flat=True))
    for logical, target in bindings.items():
        if built_in := {logical, target} & {STD, WORKFLOW}:
            raise _invalid(f'"{built_in.pop()}" is built in and takes no binding. Remove {logical}={target}.')
        # A misspelt name would otherwise leave the real one on its default toolset, unnoticed.
        if logical not in named:
            raise _invalid(f'This version uses no toolset "{logical}". It uses: {_listed(named)}.')
        if target not in configured:
            raise _invalid(f'No toolset "{target}" is configured. There are: {_listed(configured)}.')


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names - {STD, WORKFLOW})) or "none"


def _invalid(detail: str) -> Refusal:
    return Refusal(422, "invalid-binding", detail)
