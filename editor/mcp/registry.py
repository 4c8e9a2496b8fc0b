"""The tools that every workspace has."""

from functools import cache

from editor.mcp.declaring import Tool


@cache
def built_in() -> dict[str, Tool]:
    # Imported here, since `deployments` needs these names for those of the exposed tools.
    from editor.mcp import deployments, discovery, overview, playbooks, runs, workflows

    modules = (overview, discovery, workflows, deployments, runs, playbooks)
    return {each.name: each for module in modules for each in vars(module).values() if isinstance(each, Tool)}
