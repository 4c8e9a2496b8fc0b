"""The tool with which agents deploy. What needs approving is left to a person."""

from urllib.parse import urlencode

from pydantic import Field

from editor.deployments import services
from editor.deployments.models import Deployment
from editor.deployments.shapes import DeploymentIn, SettingsIn, TargetIn
from editor.deployments.showing import show_whole
from editor.mcp.bounding import present
from editor.mcp.declaring import Call, Tool
from editor.mcp.exposed import tool_name
from editor.mcp.overview import brief
from editor.rest.paging import paginate
from editor.rest.problems import Refusal
from editor.rest.shapes import In
from runtime.language.data import JsonObject
from runtime.language.document import Slug

deployment = Tool(
    "deployment",
    "Deployments",
    "A deployment is a name that runs are started by. It points at a published version, with approved grants.",
)


class PageIn(In):
    cursor: str | None = Field(None, description="The `next` of the page before.")


class WhichIn(In):
    name: Slug = Field(description="The deployment's name.")


class DeployIn(TargetIn, WhichIn):
    pass


class SwitchesIn(WhichIn):
    exposed: bool | None = Field(None, description="Offer it to agents as a tool of its own.")
    paused: bool | None = Field(None, description="Refuse new runs.")


@deployment.action("list")
def list_deployments(call: Call, given: PageIn) -> JsonObject:
    """50 at a time."""
    return dict(paginate(services.deployments_for(call.actor), given.cursor, order=["name"], show=_listed))


@deployment.action("get")
def get(call: Call, given: WhichIn) -> JsonObject:
    """With its input and output schemas, its grants, and whether you may run it."""
    return _whole(call, services.find_deployment(call.actor, given.name))


@deployment.action("deploy")
def deploy(call: Call, given: DeployIn) -> JsonObject:
    """Makes it, or points it at another version: then give again the `bindings` and `models` that it has. If that takes
    new grants, you get a link for a person instead."""
    target = DeploymentIn.model_validate(given.model_dump(exclude={"name"}))
    try:
        return _whole(call, services.deploy(call.actor, given.name, target))
    except Refusal as refusal:
        if refusal.code != "grants-not-approved":
            raise
        detail = "Nothing was deployed: a person must approve these grants. Ask your user to deploy it at `link`."
        raise Refusal(409, refusal.code, detail, **refusal.extra, link=_dialog_link(call, given)) from refusal


@deployment.action("change")
def change(call: Call, given: SwitchesIn) -> JsonObject:
    """Exposes it as a tool, or pauses it. List this server's tools again to see a new one."""
    settings = SettingsIn(**given.model_dump(exclude={"name"}, exclude_unset=True))
    return _whole(call, services.change_settings(call.actor, given.name, settings))


def _dialog_link(call: Call, given: DeployIn) -> str:
    """Opens the deploy dialog, filled in."""
    wish = present({"deploy": given.name, "after": given.version})
    wish |= {f"bindings.{name}": toolset for name, toolset in given.bindings.items()}
    wish |= {f"models.{name}": role for name, role in given.models.items()}
    return f"{call.link('workflows', given.workflow, 'versions')}?{urlencode(wish)}"


def _listed(row: Deployment) -> JsonObject:
    workflow = row.version.workflow
    target = {"name": row.name, "workflow": workflow.name, "version": row.version.number}
    switches = {"tool": tool_name(row.name) if row.exposed else None, "paused": row.paused or None}
    return target | present({"description": brief(workflow.summary)} | switches)


def _whole(call: Call, row: Deployment) -> JsonObject:
    shown = show_whole(call.actor, row).model_dump(mode="json", by_alias=True)
    facts = {key: shown[key] for key in ("canRun", "approvedGrants", "bindings", "models", "problems", "inputSchema")}
    results = {key: row.version.document.get(key) for key in ("outputSchema", "outcomes")}
    return _listed(row) | present(facts | results) | {"link": call.link("deployments", row.name)}
