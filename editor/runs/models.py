import uuid

from django.db import models

from editor.accounts.scoping import WorkspaceRow
from editor.db.fields import JsonTextField
from editor.deployments.models import Deployment, Rollout
from editor.workflows.models import Version, Workflow

FINAL_STATUSES = ("completed", "failed", "cancelled")
# A run that simply completes never enters this index. SQLite matches a query to an OR, but not to an IN.
_UNUSUAL = models.Q(status="waiting") | models.Q(status="failed") | models.Q(status="cancelled")


class Run(WorkspaceRow):
    """How a run stands, and who has it. What happened in it is in its commits."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workflow = models.ForeignKey(Workflow, models.CASCADE, related_name="runs", db_index=False)
    version = models.ForeignKey(Version, models.CASCADE, related_name="runs", db_index=False)
    deployment = models.ForeignKey(Deployment, models.SET_NULL, null=True, related_name="runs", db_index=False)
    rollout = models.ForeignKey(
        Rollout, models.RESTRICT, null=True, related_name="+", db_index=False, db_constraint=False
    )
    invoker = models.CharField(max_length=150)
    idempotency_key = models.CharField(max_length=64, null=True)
    """A digest of the caller's key."""
    setup = JsonTextField()
    """Input, context and pins, frozen at the start."""
    forked_from = models.UUIDField(null=True)
    created_at = models.DateTimeField()

    status = models.CharField(max_length=16)
    summary = JsonTextField()
    """Outcome, error and usage: small enough for lists."""
    spent_input = models.BigIntegerField(db_default=0)
    spent_output = models.BigIntegerField(db_default=0)
    spent_usd = models.FloatField(db_default=0)
    """The usage again, where the database can add it up."""
    outcome = models.TextField(null=True)
    search_text = models.TextField(db_default="")
    """See `storage.words`."""
    output = JsonTextField(null=True)
    ended_at = models.DateTimeField(null=True)

    has_journal = models.BooleanField(db_default=False)
    owner = models.CharField(max_length=32, null=True)
    lease_until = models.FloatField(null=True)
    """On `leases.CLOCK`. Set while there is an owner."""
    wake_at = models.FloatField(null=True)
    """With no owner, when the scheduler queues it: at a timer, or because its nudge seems lost. Epoch seconds."""
    nudges = models.PositiveIntegerField(db_default=0)
    recoveries = models.PositiveIntegerField(db_default=0)
    """How many owners in a row have died without progress."""
    mail = models.PositiveIntegerField(db_default=0)
    """How much is in its mailbox, so that one conditional update can tell whether it may let go."""
    cancel_requested = models.BooleanField(db_default=False)
    is_limited = models.BooleanField(db_default=False)
    """Its deployment has a concurrency limit."""

    class Meta:
        indexes = (
            models.Index(fields=("workspace", "created_at", "id"), name="runs_by_time"),
            models.Index(fields=("workflow", "created_at", "id"), name="runs_of_workflow"),
            models.Index(fields=("deployment", "created_at", "id"), name="runs_of_deployment"),
            models.Index(fields=("workspace", "status", "created_at", "id"), condition=_UNUSUAL, name="unusual_runs"),
            models.Index(fields=("wake_at",), condition=models.Q(wake_at__isnull=False), name="runs_to_wake"),
            models.Index(fields=("owner",), condition=models.Q(owner__isnull=False), name="runs_with_owner"),
            models.Index(
                fields=("deployment", "status", "created_at"), condition=models.Q(is_limited=True), name="limited_runs"
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=("deployment", "idempotency_key"),
                condition=models.Q(idempotency_key__isnull=False),
                name="one_run_per_key",
            ),
        )

    def __str__(self) -> str:
        return str(self.id)

    @property
    def has_ended(self) -> bool:
        return self.status in FINAL_STATUSES


class Commit(models.Model):
    """A batch of events. The key is also the fence: of two owners that append at one seq, the second collides."""

    pk = models.CompositePrimaryKey("run_id", "seq")
    # Every insert selects or updates its run's row anyway, so the database need not look it up again.
    run = models.ForeignKey(Run, models.CASCADE, related_name="commits", db_index=False, db_constraint=False)
    seq = models.BigIntegerField()
    events = models.BinaryField()


class Blob(models.Model):
    """A big value, stored once however many of a run's events hold it."""

    pk = models.CompositePrimaryKey("run_id", "sha256")
    run = models.ForeignKey(Run, models.CASCADE, related_name="blobs", db_index=False)
    sha256 = models.CharField(max_length=64)
    value = models.BinaryField()


class Snapshot(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    state = models.BinaryField()


class Mail(models.Model):
    """An answer, signal, cancel or late result, until the commit that journals it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="mailbox")
    body = JsonTextField()


class Callback(models.Model):
    """Where a run's caller wants to hear that it has ended."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="callback")
    url = models.TextField()
    due_at = models.DateTimeField(null=True)
    """Set from the run's end until it is delivered or given up."""
    attempts = models.PositiveIntegerField(default=0)
    delivered_at = models.DateTimeField(null=True)
    error = JsonTextField(null=True)

    class Meta:
        indexes = (models.Index(fields=("due_at",), condition=models.Q(due_at__isnull=False), name="callbacks_due"),)


class MemoryEntry(WorkspaceRow):
    """What `std`'s memory tools keep between runs."""

    address = models.CharField(max_length=64, unique=True)
    """A digest of the workspace, deployment, owner and key."""
    value = JsonTextField(null=True)


class MemoryWrite(models.Model):
    """Remembers an idempotency key, so that a write repeated after a crash is applied once."""

    pk = models.CompositePrimaryKey("entry_id", "key")
    entry = models.ForeignKey(MemoryEntry, models.CASCADE, related_name="writes", db_index=False)
    key = models.CharField(max_length=80)
