"""Walks a version and its children, to say what it would be able to do under some bindings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from editor.deployments.supply import Supply
from editor.deployments.terms import Exposure, Grant, Terms, bound, stricter
from editor.rest.problems import Refusal
from editor.versions.contracts import contract_of
from editor.versions.grants import tool_permissions
from editor.workflows.models import Version
from providers.config.toolsets import STD, WORKFLOW
from runtime.language.document import ToolPermission, Workflow
from runtime.language.loader import to_workflow
from runtime.ports import ToolInfo

MAIL_TOOL = f"{STD}/send_mail"


def terms_wanted(version: Version, bindings: Mapping[str, str], roles: Mapping[str, str], supply: Supply) -> Terms:
    children = {name: to_workflow(document) for name, document in version.children.items()}
    family = [to_workflow(version.document), *children.values()]
    permissions = tool_permissions(family)
    tools = {name: _tool(bound(name, bindings), supply) for name in permissions}
    # Two names may be bound to one tool, which then has the terms of both.
    alike: dict[str, list[ToolPermission]] = defaultdict(list)
    for name, tool in tools.items():
        alike[tool.name] += permissions[name]
    grants: dict[str, Grant] = {}
    for text in version.grants:
        kind, _, name = text.partition(":")
        if kind == "tool":
            grant = _tool_grant(tools[name], alike[tools[name].name], version.tools.get(name), supply)
        else:
            name = roles.get(name, name) if kind == "model" else name
            grant = Grant(grant=f"{kind}:{name}", kind=kind, name=name)
        grants[grant.grant] = grant
    for text, way in _exposures(family, children, tools):
        kind, _, name = text.partition(":")
        grants[f"tool:{tools[name].name}" if kind == "tool" else text].unguarded.append(way)
    return Terms(dict(bindings), dict(roles), dict(sorted(grants.items())))


def _tool(name: str, supply: Supply) -> ToolInfo:
    return ToolInfo(name, policy="allow") if name.startswith(f"{WORKFLOW}/") else supply.presumed(name)


def _tool_grant(tool: ToolInfo, permissions: list[ToolPermission], pinned: object, supply: Supply) -> Grant:
    toolset = tool.name.partition("/")[0]
    always_asks = all(permission.consent == "ask" for permission in permissions)
    # A toolset that exists only by its binding was unknown at publishing, so its schemas are pinned now.
    contract = pinned or (contract_of(tool) if toolset != STD and supply.tool(tool.name) else None)
    return Grant(
        grant=f"tool:{tool.name}",
        kind="workflow" if toolset == WORKFLOW else "mail" if tool.name == MAIL_TOOL else "tool",
        name=tool.name,
        policy=stricter(tool.policy, "ask" if always_asks else "allow"),
        toolset_policy=tool.policy,
        effect=None if toolset == WORKFLOW else tool.effect,
        required=any(permission.required for permission in permissions),
        contract=contract,
    )


def _exposures(
    family: list[Workflow], children: Mapping[str, Workflow], tools: Mapping[str, ToolInfo]
) -> Iterator[tuple[str, Exposure]]:
    from runtime.checker import Catalogue
    from runtime.checker.allowance import REVIEW_SECONDS, Allowance
    from runtime.checker.unguarded import UnguardedGrants

    for workflow in family:
        allowance = Allowance(REVIEW_SECONDS)
        for grant, source, path in UnguardedGrants(allowance).of(workflow, Catalogue(tools, children)):
            yield grant, Exposure(source=source, workflow=workflow.name, path=path)
        if allowance.has_cut_short:  # Part of a review would pass for the whole, and be approved.
            cause = f'Finding the unguarded writes of "{workflow.name}" takes more than {REVIEW_SECONDS:g} s.'
            raise Refusal(422, "too-large", f"{cause} Move parts into child workflows, or put approvals before writes.")
