import uuid
from typing import Any

from django.db import models

from editor.accounts.scoping import WorkspaceRow
from editor.db.fields import JsonTextField

NAME_LENGTH = 128


class Workflow(WorkspaceRow):
    """A name and its draft. Playbooks are kept here too."""

    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    """What open editors know it by, since a name can change or pass to another workflow."""
    name = models.CharField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=16, default="workflow")
    """Or `playbook`, as its document says."""
    document = JsonTextField()
    summary = JsonTextField(default=dict)
    """What lists show, so that they need not load documents."""
    categories = models.TextField(default="")
    """One on a line."""
    search_text = models.TextField(default="")
    """See `searching`."""
    revision = models.PositiveIntegerField(default=1)
    save_ids = JsonTextField(default=list)
    """Those of the latest saves, by which an editor that got no reply learns whether its own arrived."""
    updated_at = models.DateTimeField(auto_now=True)
    archived = models.BooleanField(default=False)
    deleted_at = models.DateTimeField(null=True)
    """A deleted workflow gives up its name but keeps its versions, which past runs refer to."""

    class Meta:
        indexes = (models.Index(fields=("workspace", "updated_at", "id"), name="workflows_by_time"),)
        constraints = (
            models.UniqueConstraint(
                fields=("workspace", "name"), condition=models.Q(deleted_at=None), name="one_workflow_per_name"
            ),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def is_playbook(self) -> bool:
        return self.kind == "playbook"

    @property
    def title(self) -> str:
        return str(self.summary.get("title") or self.name)


class Version(WorkspaceRow):
    workflow = models.ForeignKey(Workflow, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)
    """None for the snapshot that a test run uses."""
    hash = models.CharField(max_length=80)
    """Covers the document, its children and its tools, but no layout."""
    document = JsonTextField()
    children = JsonTextField(default=dict)
    """By name, the document of every workflow that this one calls, directly or not."""
    tools = JsonTextField(default=dict)
    """By name, the schemas and outcomes of each permitted tool that was known when this was published."""
    grants = JsonTextField(default=list)
    """What a deployment with no bindings must approve."""
    message = models.TextField(blank=True)
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workflow", "number"), name="one_version_per_number"),)

    def __str__(self) -> str:
        return f"{self.workflow} v{self.number}" if self.number else f"{self.workflow} (snapshot)"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A version never changes. Publish a new one.")
        super().save(*args, **kwargs)
