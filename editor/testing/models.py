from django.db import models

from editor.accounts.scoping import WorkspaceRow
from editor.db.fields import JsonTextField
from editor.workflows.models import Workflow


class StoredCase(WorkspaceRow):
    """One of a workflow's tests."""

    workflow = models.ForeignKey(Workflow, models.CASCADE, related_name="cases", db_index=False)
    name = models.CharField(max_length=200)
    case = JsonTextField()
    """As in a test file, without its name."""
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workflow", "name"), name="one_case_per_name"),)

    def __str__(self) -> str:
        return self.name
