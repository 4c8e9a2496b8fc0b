from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminPasswordWidget

from editor.accounts.models import Group, Membership, User
from editor.accounts.roles import Role
from editor.accounts.scopes import checked_scopes
from editor.admin.pages import RequestForm
from editor.admin.site import AdminRequest
from editor.problems import Refusal


def manageable_users(request: AdminRequest) -> QuerySet[User]:
    """An admin who could set the password of an operator, or of another workspace's member, could become them."""
    users = User.objects.filter(pk__in=Membership.objects.visible_to(request.actor).values("user"))
    if request.user.is_superuser:
        return users
    elsewhere = Membership.objects.exclude(workspace_id=request.actor.workspace_id).values("user")
    return users.filter(is_superuser=False).exclude(pk__in=elsewhere)


class UserForm(RequestForm):
    """A user together with their membership of this workspace."""

    role = forms.ChoiceField(
        choices=Role.choices,
        help_text="A viewer reads. An approver also answers requests, an editor also edits, publishes and runs, "
        "a deployer also deploys, and an admin also uses this site.",
    )
    new_password = forms.CharField(
        label="Password",
        required=False,
        strip=False,
        validators=[validate_password],
        widget=UnfoldAdminPasswordWidget(attrs={"autocomplete": "new-password"}),
        help_text="At least 8 characters. For an existing user, leave it empty to keep theirs.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["role"] = Membership.objects.visible_to(self.request.actor).get(user=self.instance).role
        else:
            self.fields["new_password"].required = True
        # Nobody takes away their own access, so the last admin cannot lock everyone out.
        if self.instance.pk == self.request.user.pk:
            for name in self.fields.keys() & {"role", "is_active", "is_superuser"}:
                self.fields[name].disabled = True


class TokenForm(RequestForm):
    class Meta:
        widgets = {"scopes": forms.TextInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(choice := self.fields.get("membership"), forms.ModelChoiceField):
            members = Membership.objects.visible_to(self.request.actor).select_related("user")
            choice.queryset = members.filter(user__in=manageable_users(self.request))

    def clean_scopes(self) -> str:
        try:
            return " ".join(checked_scopes(self.cleaned_data["scopes"].replace(",", " ").split()))
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None


class GroupForm(RequestForm):
    class Meta:
        widgets = {"members": UnfoldAdminCheckboxSelectMultipleWidget}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(choice := self.fields.get("members"), forms.ModelMultipleChoiceField):
            choice.queryset = Membership.objects.visible_to(self.request.actor).select_related("user")

    def clean_name(self) -> str:
        """Users, roles and groups are named in the same lists."""
        name: str = self.cleaned_data["name"]
        groups = Group.objects.visible_to(self.request.actor)
        if name in Role.values or User.objects.filter(username=name).exists() or groups.filter(name=name).exists():
            raise forms.ValidationError(f'"{name}" is already the name of a role, a user or a group. Choose another.')
        return name
