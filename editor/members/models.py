from django.db import models

from editor.accounts.models import Group, User
from editor.accounts.roles import Role
from editor.accounts.scoping import WorkspaceRow


class Invitation(WorkspaceRow):
    """Deleted when it is used. Only a digest of its link is kept."""

    digest = models.CharField(max_length=64, unique=True)
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=16, choices=Role.choices)
    groups = models.ManyToManyField(Group, related_name="+")
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.email or f"Link {self.pk}"
