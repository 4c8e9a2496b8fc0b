"""The one place where look-ups are narrowed to the caller's workspace."""

from typing import ClassVar, Self, TypeVar

from django.db import models

from editor.accounts.actors import Actor

Row = TypeVar("Row", bound=models.Model, covariant=True)


class WorkspaceManager(models.Manager[Row]):
    def visible_to(self, actor: Actor) -> models.QuerySet[Row]:
        return self.in_workspace(actor.workspace_id)

    def in_workspace(self, workspace_id: int) -> models.QuerySet[Row]:
        """For work that no caller asked for, such as a worker's."""
        return self.filter(workspace_id=workspace_id)


class WorkspaceRow(models.Model):
    workspace = models.ForeignKey("accounts.Workspace", models.CASCADE, related_name="+", editable=False)

    objects: ClassVar[WorkspaceManager[Self]] = WorkspaceManager()

    class Meta:
        abstract = True
