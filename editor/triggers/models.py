import hashlib
from functools import cached_property
from typing import ClassVar

from django.conf import settings as django_settings
from django.db import models
from django.db.models.functions import Cast

from editor.accounts.scoping import WorkspaceManager, WorkspaceRow
from editor.connections.sealing import SealedTextField
from editor.db.fields import JsonTextField
from editor.deployments.models import Deployment
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.triggers.shapes import SETTINGS, Settings
from editor.workflows.models import NAME_LENGTH
from runtime.engine.plan import Plan


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class TriggerManager(WorkspaceManager["Trigger"]):
    def get_queryset(self) -> models.QuerySet["Trigger"]:
        """A trigger whose secrets cannot be read must still load, so that it can be mended."""
        secrets = ("key", "signing_secret", "deployment__callback_secret")
        sealed = {f"sealed_{name}": Cast(name, models.TextField()) for name in secrets[:2]}
        return super().get_queryset().select_related("deployment").defer(*secrets).annotate(**sealed)

    def locked(self, *, skip_locked: bool = False) -> models.QuerySet["Trigger"]:
        """Deliveries can still be added meanwhile."""
        return self.select_for_update(of=("self",), no_key=True, skip_locked=skip_locked)


class Trigger(WorkspaceRow):
    deployment = models.ForeignKey(Deployment, models.CASCADE, related_name="triggers", db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=16)
    stored_settings = JsonTextField()
    set_by = models.ForeignKey(django_settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    """It acts with this person's rights."""
    updated_at = models.DateTimeField(auto_now=True)

    key = SealedTextField()
    """The secret part of its URL. A mail trigger signs its runs' addresses with it."""
    key_digest = models.CharField(max_length=64, unique=True)
    signing_secret = SealedTextField(default="")
    mailbox = models.CharField(max_length=64, unique=True, null=True)
    next_at = models.DateTimeField(null=True, db_index=True)
    """Set on an enabled schedule."""
    last_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    """The one that a schedule started last."""

    objects: ClassVar[TriggerManager] = TriggerManager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("deployment", "name"), name="one_trigger_per_name"),)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def settings(self) -> Settings:
        return SETTINGS.validate_python(self.stored_settings)

    @cached_property
    def plan(self) -> Plan:
        """Of the version that is deployed now."""
        version = Deployment.objects.values_list("version_id", "version__hash").get(id=self.deployment_id)
        return plan_for(*version, {})


class Delivery(models.Model):
    """What came in, and what became of it. Only the latest are kept, so nothing else may depend on them."""

    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="deliveries", db_index=False)
    at = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=16)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    facts = JsonTextField()

    class Meta:
        indexes = (models.Index(fields=("trigger", "status", "id"), name="deliveries_by_status"),)


class Tally(models.Model):
    """A count towards a rate limit, for one window of time."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField()
    ends_at = models.FloatField(db_index=True)


class Receipt(models.Model):
    """A mail that reached a run: for noticing it again, and for following its thread."""

    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="receipts", db_index=False)
    message = models.CharField(max_length=64)
    """A digest of its sender and Message-ID."""
    answers = models.CharField(max_length=32, blank=True)
    """The thread that it came to. One mail may answer several."""
    thread = models.UUIDField(null=True, db_index=True)
    """The id of the thread's first run."""
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    hops = models.PositiveIntegerField()
    reply_to = models.CharField(max_length=64)
    """A digest of the address that an answer goes to."""
    references = JsonTextField()
    """What an answer's References header holds."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("trigger", "message", "answers"), name="one_receipt_per_mail"),)


class Upload(models.Model):
    """A visitor of a hosted page may refer only to files that they sent themselves."""

    pk = models.CompositePrimaryKey("trigger_id", "visitor", "sha256")
    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="uploads", db_index=False)
    visitor = models.CharField(max_length=150)
    sha256 = models.CharField(max_length=64)


class Turn(models.Model):
    """A message on a hosted chat page, or a filled-in form, and the reply to it."""

    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="turns", db_index=False)
    visitor = models.CharField(max_length=150)
    key = models.UUIDField()
    """Chosen by the page, so that it can safely send again."""
    thread = models.UUIDField(null=True)
    said = JsonTextField(null=True)
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    signal_after = models.BigIntegerField(null=True)
    """If it was sent as a signal, a seq in the journal from before that."""
    ending = JsonTextField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("trigger", "visitor", "key"), name="one_turn_per_key"),)
