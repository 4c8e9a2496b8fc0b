from django.db import models

from editor.accounts.scoping import WorkspaceRow
from editor.fields import JsonTextField
from editor.workflows.models import NAME_LENGTH, Version


class Deployment(WorkspaceRow):
    """A name that callers start runs by, pointing at one version."""

    name = models.CharField(max_length=NAME_LENGTH)
    version = models.ForeignKey(Version, models.RESTRICT, related_name="deployments")
    bindings = JsonTextField(default=dict)
    """From the toolsets and model roles that the workflow names to configured ones."""
    approved_grants = JsonTextField(default=list)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workspace", "name"), name="one_deployment_per_name"),)

    def __str__(self) -> str:
        return self.name
