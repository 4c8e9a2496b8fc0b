from datetime import datetime

from pydantic import Field

from editor.deployments.terms import Grant
from editor.deployments.validation import Obstacle
from editor.rest.shapes import In, Out
from runtime.language.data import JsonObject
from runtime.language.document import Slug


class TargetIn(In):
    workflow: Slug
    version: int | None = Field(None, description="By default the latest.")
    bindings: dict[str, str] = Field({}, description="From the workflow's toolset names to configured toolsets.")
    models: dict[str, str] = Field({}, description="From the workflow's model roles to configured roles.")


class DeploymentIn(TargetIn):
    approved_grants: list[str] = []
    digest: str | None = Field(
        None, description="From a review. The deploy is refused if the grants have changed since."
    )


class SettingsIn(In):
    """What is left out stays as it is."""

    paused: bool = Field(False, description="New runs are refused. Those under way go on.")
    exposed: bool = Field(False, description="The MCP server offers it as a tool of its own.")
    concurrency: int | None = Field(None, ge=1, le=100_000, description="The most runs that work at once.")
    callers: list[str] = Field([], max_length=100, description="Who may start runs. With none, editors and above.")
    managers: list[str] = Field([], max_length=100, description="Which deployers may change it. With none, all.")


class RollbackIn(In):
    rollout: int | None = Field(None, description="By default the one before the current one.")


class DeploymentOut(Out):
    name: str
    workflow: str
    version: int
    hash: str
    bindings: dict[str, str]
    models: dict[str, str]
    approved_grants: list[str]
    paused: bool
    exposed: bool
    concurrency: int | None
    callers: list[str]
    managers: list[str]
    updated_at: datetime
    problems: list[Obstacle] = Field(description="How what is configured now falls short of what was approved.")
    blocked: bool = Field(description="A tool has drifted or gone, so new runs and answers are refused.")


class WholeDeploymentOut(DeploymentOut):
    grants: list[Grant]
    input_schema: JsonObject | None
    rollback_to: int | None = Field(description="The version that a rollback would deploy.")
    rollback_rollout: int | None = Field(description="That version's rollout.")
    can_manage: bool
    can_run: bool


class ReviewedGrant(Grant):
    needs_approval: str | None = Field(description="In what way it asks for more than the deployment has now.")


class ReviewOut(Out):
    exists: bool = Field(description="Whether there is a deployment of this name yet.")
    workflow: str
    version: int
    hash: str
    grants: list[ReviewedGrant]
    digest: str = Field(description="Of the grants, with their policies and schemas.")
    dropped: list[str] = Field(description="Grants that the deployment has now and would give up.")
    problems: list[Obstacle]
    toolsets: list[str] = Field(description="The configured toolsets, to bind to.")
    model_roles: list[str] = Field(description="The configured model roles, to map to.")


class RolloutOut(Out):
    number: int
    workflow: str
    version: int
    message: str
    bindings: dict[str, str]
    models: dict[str, str]
    approved_grants: list[str]
    is_rollback: bool
    author: str
    created_at: datetime


class SecretOut(Out):
    secret: str
