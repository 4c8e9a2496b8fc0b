import secrets
import uuid
from base64 import b64encode

from django.db import models

from editor.accounts.scoping import WorkspaceRow
from editor.connections.sealing import SealedTextField
from editor.db.fields import JsonTextField
from editor.workflows.models import NAME_LENGTH, Version

SECRET_IS_LOST = "The callback secret was stored under another FLOWYARD_SECRET_KEY. Restore that key, or renew it."


def new_callback_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class Rollout(WorkspaceRow):
    """One act of deploying: a version, and the terms that were approved for it. A run keeps the one it started on."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    deployment = models.ForeignKey("Deployment", models.SET_NULL, null=True, related_name="rollouts")
    number = models.PositiveIntegerField()
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    bindings = JsonTextField()
    """From the toolsets that the workflow names to configured ones."""
    model_roles = JsonTextField()
    """From the model roles that it names to configured ones."""
    grants = JsonTextField()
    """Each `Grant` by its text, after binding."""
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    """Where a rollback leads."""
    is_rollback = models.BooleanField(default=False)
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Rollout {self.number} of {self.version}"


class Deployment(WorkspaceRow):
    """A name that callers start runs by, pointing at one version."""

    name = models.CharField(max_length=NAME_LENGTH)
    version = models.ForeignKey(Version, models.RESTRICT, related_name="deployments")
    rollout = models.ForeignKey(Rollout, models.RESTRICT, related_name="+")
    paused = models.BooleanField(default=False)
    exposed = models.BooleanField(default=False)
    """The MCP server offers it as a tool of its own."""
    concurrency = models.PositiveIntegerField(null=True)
    callers = JsonTextField(default=list)
    """The users, groups and roles that may start runs. With none, editors and above."""
    managers = JsonTextField(default=list)
    """Those of the deployers who may change it. With none, all of them."""
    callback_secret = SealedTextField(default=new_callback_secret)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workspace", "name"), name="one_deployment_per_name"),)

    def __str__(self) -> str:
        return self.name
