import uuid

from django.db import models

from editor.accounts.models import Membership
from editor.accounts.scoping import WorkspaceRow
from editor.connections.sealing import SealedTextField
from editor.db.fields import JsonTextField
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
    status = models.CharField(max_length=16, choices=Status.choices, default=Status.OPEN)
    assignees = JsonTextField(default=list)
    """Who it is for now. `asked` has those whom the run named."""
    excluded = JsonTextField(default=list)
    """Whoever started the run, if they may not answer."""
    approved_by = JsonTextField(default=list)
    """The names in `approvals`, where a query can find them."""
    revision = models.PositiveIntegerField(default=1)
    """Raised when an approver edits the arguments that others have yet to approve."""
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    notify_at = models.DateTimeField(null=True)
    """When people are next told of it."""
    notify_as = models.CharField(max_length=16, default="new")
    search_text = models.TextField(default="")
    asked = JsonTextField()
    approvals = JsonTextField(default=list)
    """Those that count towards a quorum so far."""
    answer = JsonTextField(null=True)

    class Meta:
        indexes = (
            models.Index(fields=("workspace", "status", "created_at", "seq", "id"), name="requests_by_time"),
            models.Index(fields=("workspace", "closed_at", "id"), name="requests_by_closing"),
            models.Index(fields=("notify_at",), condition=models.Q(notify_at__isnull=False), name="requests_to_tell"),
        )
        constraints = (models.UniqueConstraint(fields=("run", "seq"), name="one_request_per_event"),)

    def __str__(self) -> str:
        return str(self.asked["title"])


class Entry(WorkspaceRow):
    """One thing that was done about a request. It points at no other row, so it outlasts the run and the user."""

    request = models.UUIDField(db_index=True)
    run = models.UUIDField()
    workflow = models.TextField()
    action = models.CharField(max_length=16)
    by = models.CharField(max_length=150, null=True)
    at = models.DateTimeField()
    facts = JsonTextField()

    class Meta:
        indexes = (models.Index(fields=("workspace", "at", "id"), name="entries_by_time"),)


class Webhook(WorkspaceRow):
    class Format(models.TextChoices):
        SLACK = "slack", "Slack message"
        JSON = "json", "Slack message, with the requests as data"

    name = models.CharField(max_length=100, help_text="Such as the channel that it posts to.")
    url = SealedTextField()
    format = models.CharField(max_length=16, choices=Format.choices, default=Format.SLACK)
    assignees = JsonTextField(default=list)
    """If there are any, it hears only of requests that name one of them."""
    enabled = models.BooleanField(default=True)

    class Meta:
        verbose_name = "inbox webhook"

    def __str__(self) -> str:
        return self.name


class Outbox(WorkspaceRow):
    """The messages to one person or one webhook. All the alerts that have gathered leave as one."""

    member = models.OneToOneField(Membership, models.CASCADE, null=True, related_name="+")
    webhook = models.OneToOneField(Webhook, models.CASCADE, null=True, related_name="outbox")
    due_at = models.DateTimeField(null=True)
    """Set while it holds alerts."""
    failures = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    error = JsonTextField(null=True)


class Alert(models.Model):
    outbox = models.ForeignKey(Outbox, models.CASCADE, related_name="alerts")
    # Deleting a run need not look here: an alert whose request is gone is left out of the message.
    request = models.ForeignKey(Request, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    reason = models.CharField(max_length=16)
