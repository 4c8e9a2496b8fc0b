from typing import Any, ClassVar, NoReturn, Self

from django.db import models
from django.utils import timezone

from editor.accounts.scoping import WorkspaceManager, WorkspaceRow
from editor.db.fields import JsonTextField


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("The audit log is append-only.")


class _AppendOnly(models.QuerySet["AuditEntry"]):
    update = delete = _refuse


class _Entries(WorkspaceManager["AuditEntry"]):
    def get_queryset(self) -> _AppendOnly:
        return _AppendOnly(self.model, using=self._db)


class AuditEntry(WorkspaceRow):
    """Holds names and no foreign keys, so that it outlives what it speaks of."""

    at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=150, blank=True)
    """Empty for a command on the server."""
    via = models.CharField(max_length=16)
    token = models.BigIntegerField(null=True)
    action = models.CharField(max_length=64)
    target = models.CharField(max_length=255, blank=True)
    details = JsonTextField(default=dict)

    objects: ClassVar[WorkspaceManager[Self]] = _Entries()  # type: ignore[assignment]

    class Meta:
        indexes = (
            models.Index(fields=("workspace", "id"), name="audit_in_order"),
            models.Index(fields=("workspace", "target", "at"), name="audit_by_target"),
        )

    def __str__(self) -> str:
        return f"{self.action} {self.target}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            _refuse()
        super().save(**options)

    delete = _refuse
