import uuid

from django.db import models

from editor.accounts.scoping import WorkspaceRow
from editor.fields import JsonTextField
from editor.runs.models import Run


class Request(WorkspaceRow):
    """Something that a run has put to people. An answer, a time-out and a withdrawal compete for `status`."""

    class Status(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        EXPIRED = "expired"
        WITHDRAWN = "withdrawn"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    run = models.ForeignKey(Run, models.CASCADE, related_name="requests", db_index=False)
    seq = models.BigIntegerField()
    """Of the `request.opened` event."""
    step = models.BigIntegerField()
    node = models.CharField(max_length=100)
    kind = models.CharField(max_length=16)
    asked = JsonTextField()
    status = models.CharField(max_length=16, choices=Status.choices, default=Status.OPEN)
    approvals = JsonTextField(default=list)
    """Those that count towards a quorum so far."""
    answer = JsonTextField(null=True)
    created_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    mail_at = models.DateTimeField(null=True)
    """When a notice is next to be mailed; None once it has been."""

    class Meta:
        indexes = (
            models.Index(fields=("workspace", "status", "created_at", "seq", "id"), name="requests_by_time"),
            models.Index(fields=("workspace", "closed_at", "id"), name="requests_by_closing"),
            models.Index(fields=("mail_at",), condition=models.Q(mail_at__isnull=False), name="requests_to_mail"),
        )
        constraints = (models.UniqueConstraint(fields=("run", "seq"), name="one_request_per_event"),)

    def __str__(self) -> str:
        return str(self.asked["title"])
