import hashlib
import secrets
from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.db import models

from editor.accounts.roles import Role
from editor.accounts.scoping import WorkspaceRow

DEFAULT_WORKSPACE = "default"


class Workspace(models.Model):
    name = models.SlugField(unique=True)
    """Never changes, since commands and open pages refer to it."""
    title = models.CharField(max_length=60, blank=True)
    config_revision = models.BigIntegerField(default=0)
    """Raised on every change to its providers, models, toolsets or credentials."""
    is_seeded = models.BooleanField(default=False)
    first_admin_secret = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return self.title or self.name.capitalize()


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": "A user with that name already exists."},
    )
    email = models.EmailField(blank=True, help_text="Where notices for this user are mailed.")
    is_active = models.BooleanField("active", default=True, help_text="Turn off to stop their sign-ins and tokens.")
    is_superuser = models.BooleanField(
        "operator",
        default=False,
        help_text="May configure local commands, Python modules and references to the server's environment.",
    )

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    def clean(self) -> None:
        """Users and groups are named in the same lists, so the user would pass for a member."""
        super().clean()
        if self._state.adding and Group.objects.filter(name=self.username).exists():
            raise ValidationError(f'"{self.username}" is the name of a group. Choose another.')


class Membership(WorkspaceRow):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role.choices, default=Role.VIEWER)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workspace", "user"), name="one_membership_per_workspace"),)

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Group(WorkspaceRow):
    name = models.SlugField(db_index=False, help_text="What workflows and deployments call it, as in `assignees`.")
    role = models.CharField(
        max_length=16, choices=Role.choices, default=Role.VIEWER, help_text="Members have at least this role."
    )
    members = models.ManyToManyField(Membership, related_name="groups", blank=True)
    grants = models.TextField(
        blank=True,
        help_text="What members hold when a workflow asks it of its creator or invoker. "
        "One on a line, such as tool:shop/refund_order or tool:shop/*. Admins hold every grant.",
    )

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workspace", "name"), name="one_group_per_name"),)

    def __str__(self) -> str:
        return self.name


class Token(WorkspaceRow):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens", verbose_name="user")
    label = models.CharField(max_length=100, blank=True, help_text="What it is for.")
    is_agent = models.BooleanField(
        "for an agent", default=False, help_text="An agent's token can neither answer requests nor approve grants."
    )
    scopes = models.TextField(
        blank=True,
        help_text="With spaces between: read, run, run:DEPLOYMENT, answer, edit, deploy, admin. "
        "With none, it may do whatever its user may.",
    )
    expires_at = models.DateTimeField("expires", null=True, blank=True, help_text="In UTC. Empty means never.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)

    def __str__(self) -> str:
        return self.label or f"Token {self.pk}"

    def generate(self) -> str:
        """Returns the token's text, of which only a digest is kept."""
        text = f"fy_{secrets.token_urlsafe(32)}"
        self.digest = token_digest(text)
        return text


def token_digest(text: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would add nothing.
    return hashlib.sha256(text.encode()).hexdigest()
