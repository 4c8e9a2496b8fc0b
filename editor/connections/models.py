"""One row for each entry of `providers.config.Config`, whose models alone say what an entry holds."""

from typing import Any, ClassVar, Literal

from django.db import models
from django.db.models.signals import post_delete, post_save

from editor.accounts.models import Workspace
from editor.accounts.scoping import WorkspaceRow
from editor.connections.sealing import SealedTextField, UnreadableSecret, seal, unseal
from editor.db.fields import JsonTextField
from providers.config.base import Entry
from providers.config.entries import CredentialConfig
from providers.config.models import ModelConfig, StoredProvider
from providers.config.toolsets import ToolsetConfig


class EntryRow(WorkspaceRow):
    name = models.CharField(max_length=100)
    sealed = JsonTextField(default=dict, editable=False)
    """The entry as a configuration file would hold it, but with each secret encrypted."""

    section: ClassVar[str]
    entry_type: ClassVar[type[Entry]]

    class Meta:
        abstract = True
        ordering = ("name",)
        constraints = (models.UniqueConstraint(fields=("workspace", "name"), name="one_%(class)s_per_name"),)

    def __str__(self) -> str:
        return self.name

    @property
    def sealed_entry(self) -> Any:
        """For reading what is not secret."""
        return self.entry_type.model_validate(self.sealed)

    @property
    def entry(self) -> Any:
        return unseal(self.sealed_entry)

    @entry.setter
    def entry(self, entry: Entry) -> None:
        self.sealed = seal(entry).model_dump(mode="json", exclude_unset=True)

    def holds(self, entry: Entry) -> bool:
        try:
            return bool(self.entry.model_dump() == entry.model_dump())
        except UnreadableSecret:
            return False


class Provider(EntryRow):
    section = "providers"
    entry_type = StoredProvider


class ModelRole(EntryRow):
    section = "models"
    entry_type = ModelConfig


class Toolset(EntryRow):
    section = "toolsets"
    entry_type = ToolsetConfig


class Credential(EntryRow):
    section = "credentials"
    entry_type = CredentialConfig


class ToolList(models.Model):
    """What a toolset offered when it was last asked, so that editing never waits for a tool server."""

    toolset = models.OneToOneField(Toolset, models.CASCADE, primary_key=True, related_name="tool_list")
    tools = JsonTextField(default=list)
    """Each with the hash of its schemas. They stay when a later attempt fails."""
    parts = JsonTextField(default=list)
    """What their schemas share: see `packing`."""
    digest = models.CharField(max_length=64, blank=True)
    """Of all the tools, so that an unchanged list is not written again."""
    resources = JsonTextField(default=list)
    prompts = JsonTextField(default=list)
    asked_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Tools of {self.toolset}"


class OAuthValue(models.Model):
    """A toolset's tokens, its registration as a client, or a sign-in under way."""

    toolset = models.ForeignKey(Toolset, models.CASCADE, related_name="+")
    key = models.CharField(max_length=128)
    value = SealedTextField()
    expires_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "OAuth sign-in"
        constraints = (models.UniqueConstraint(fields=("toolset", "key"), name="one_oauth_value_per_key"),)

    def __str__(self) -> str:
        return f"Sign-in of {self.toolset}"


class Health(WorkspaceRow):
    """How an entry last fared. Kept by name, since an entry that comes from the environment has no row."""

    section = models.CharField(max_length=20)
    name = models.CharField(max_length=100)
    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = JsonTextField(null=True)
    """The last error, which stays after a later success."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workspace", "section", "name"), name="one_health_per_entry"),)

    def __str__(self) -> str:
        return f"Health of {self.name}"

    @property
    def state(self) -> Literal["unknown", "healthy", "failing"]:
        if self.failed_at and not (self.succeeded_at and self.succeeded_at > self.failed_at):
            return "failing"
        return "healthy" if self.succeeded_at else "unknown"


ENTRY_ROWS: tuple[type[EntryRow], ...] = (Provider, ModelRole, Toolset, Credential)


def raise_config_revision(instance: EntryRow, **_: Any) -> None:
    Workspace.objects.filter(pk=instance.workspace_id).update(config_revision=models.F("config_revision") + 1)


def _forget_health(instance: EntryRow, **_: Any) -> None:
    Health.objects.in_workspace(instance.workspace_id).filter(section=instance.section, name=instance.name).delete()


for row_type in ENTRY_ROWS:
    post_delete.connect(_forget_health, sender=row_type)
    post_save.connect(raise_config_revision, sender=row_type)
    post_delete.connect(raise_config_revision, sender=row_type)
