"""What stands in the way of a deployment, each with its fix."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal

from pydantic import Field

from editor.deployments.supply import Supply
from editor.deployments.terms import STRICTNESS, Grant, Terms, terms_for
from editor.rest.problems import Refusal
from editor.rest.shapes import Out
from editor.versions.contracts import breaking_changes, contract_of
from providers.config.toolsets import STD, WORKFLOW
from runtime.language.wording import choose_from, suggest

_BLOCKING = ("tool-drift", "missing-tool", "missing-binding", "disabled-toolset")
MOST_CHANGES_NAMED = 5


class Obstacle(Out):
    code: str
    message: str
    fix: str
    severity: Literal["error", "warning"] = "error"
    grant: str | None = Field(None, description="The grant that it is about.")

    @property
    def blocks_runs(self) -> bool:
        return self.severity == "error" and self.code in _BLOCKING


def misbindings(named: Iterable[str], terms: Terms, supply: Supply) -> Iterator[Obstacle]:
    """`named` are the version's own grants. A misspelt name would leave the real one on its default, unnoticed."""
    toolsets = {grant[5:].partition("/")[0] for grant in named if grant.startswith("tool:")} - {STD, WORKFLOW}
    roles = {grant[6:] for grant in named if grant.startswith("model:")}
    for logical, target in terms.bindings.items():
        if built_in := {logical, target} & {STD, WORKFLOW}:
            message = f'"{built_in.pop()}" is built in and takes no binding.'
            yield Obstacle(code="invalid-binding", message=message, fix=f"Remove {logical}={target}.")
        else:
            yield from _misbinding("toolset", {logical: target}, toolsets, supply.toolsets.keys() - {STD})
    yield from _misbinding("model role", terms.model_roles, roles, supply.model_roles)


def _misbinding(noun: str, pairs: Mapping[str, str], used: set[str], configured: set[str]) -> Iterator[Obstacle]:
    for logical, target in pairs.items():
        if logical not in used:
            fix = choose_from(logical, sorted(used), "Remove the binding.")
            yield Obstacle(code="invalid-binding", message=f'This version uses no {noun} "{logical}".', fix=fix)
        elif target not in configured:
            fix = choose_from(target, sorted(configured), "Add it in the admin site.")
            yield Obstacle(code="invalid-binding", message=f'No {noun} "{target}" is configured.', fix=fix)


def shortages(terms: Terms, supply: Supply) -> list[Obstacle]:
    """How what is configured now falls short of the terms."""
    found: dict[str, Obstacle] = {}
    for grant in terms.grants.values():
        if obstacle := _shortage(grant, supply):
            obstacle.grant = grant.grant
            obstacle.severity = obstacle.severity if grant.required else "warning"
            if obstacle.message not in found or obstacle.severity == "error":
                found[obstacle.message] = obstacle
    return sorted(found.values(), key=lambda obstacle: obstacle.severity)


def _shortage(grant: Grant, supply: Supply) -> Obstacle | None:
    if grant.kind in ("tool", "mail"):
        return _toolset_shortage(grant.name.partition("/")[0], supply) or _tool_shortage(grant, supply)
    if grant.kind == "model" and grant.name not in supply.model_roles:
        fix = "Add the role in the admin site, or map it to another."
        return _warning("missing-model", f'No model is configured for the role "{grant.name}".', fix)
    if grant.kind == "credential" and grant.name not in supply.credentials:
        return _warning("missing-credential", f'There is no credential "{grant.name}".', "Add it in the admin site.")
    return None


def _toolset_shortage(name: str, supply: Supply) -> Obstacle | None:
    if name not in supply.toolsets:
        fix = "Add it in the admin site, or bind it to a configured toolset."
        return Obstacle(code="missing-binding", message=f'No toolset "{name}" is configured.', fix=fix)
    if not supply.toolsets[name].sealed_entry.enabled:
        fix = "Enable it in the admin site, or bind another."
        return Obstacle(code="disabled-toolset", message=f'The toolset "{name}" is disabled.', fix=fix)
    if not supply.listed(name):
        message = f'The toolset "{name}" has not listed any tools, so they cannot be checked.'
        return _warning("unlisted-toolset", message, "Test its connection in the admin site.")
    return None


def _tool_shortage(grant: Grant, supply: Supply) -> Obstacle | None:
    toolset, _, short = grant.name.partition("/")
    if (tool := supply.tool(grant.name)) is None:
        fix = suggest(short, supply.listed(toolset), "Restore the tool, or change the workflow and publish it again.")
        return Obstacle(code="missing-tool", message=f'The toolset "{toolset}" has no tool "{short}".', fix=fix)
    if grant.contract and (changes := breaking_changes(grant.contract, contract_of(tool))):
        fix = "Restore the tool, or fit the workflow to it, publish and deploy again."
        return Obstacle(code="tool-drift", message=drift_message(grant.name, changes), fix=fix)
    if tool.policy == "deny":
        fix = "Its calls will fail until the policy is changed in the admin site."
        return _warning("denied-tool", f'The policy for "{tool.name}" is deny.', fix)
    if grant.toolset_policy and STRICTNESS[tool.policy] < STRICTNESS[grant.toolset_policy]:
        message = f'"{tool.name}" was approved as {grant.policy} and is held to that, though it is now {tool.policy}.'
        return _warning("looser-policy", message, "Deploy again to approve the new policy.")
    if grant.contract and grant.contract != contract_of(tool):
        message = f'"{tool.name}" has changed since this version was published, in ways that still fit it.'
        return _warning("tool-drift", message, "Publish and deploy again to pin its new schema.")
    return None


def drift_message(tool: str, changes: list[str]) -> str:
    return f'"{tool}" has changed since this version was published: {"; ".join(changes[:MOST_CHANGES_NAMED])}.'


def _warning(code: str, message: str, fix: str) -> Obstacle:
    return Obstacle(code=code, message=message, fix=fix, severity="warning")


def refusal_for(status: int, code: str, lead: str, errors: list[Obstacle]) -> Refusal:
    detail = " ".join([lead, *(f"{error.message} {error.fix}" for error in errors[:MOST_CHANGES_NAMED])]).strip()
    return Refusal(status, code, detail, problems=[error.model_dump(by_alias=True) for error in errors])


def require_unblocked(workspace_id: int, rollout_id: str, config_revision: int, consequence: str) -> None:
    if blockers := _blockers(workspace_id, rollout_id, config_revision):
        raise refusal_for(409, "blocked", consequence, blockers)


@lru_cache(maxsize=1024)
def _blockers(workspace_id: int, rollout_id: str, config_revision: int) -> list[Obstacle]:
    """The revision is part of the key: it rises with every change to a toolset or to its tools."""
    return [found for found in shortages(terms_for(rollout_id), Supply(workspace_id)) if found.blocks_runs]
