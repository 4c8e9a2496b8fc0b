from typing import Any

from django.contrib import admin
from django.contrib.auth import update_session_auth_hash
from django.db.models import F, QuerySet
from django.http import HttpResponse
from django.template.response import TemplateResponse

from editor.accounts.forms import GroupForm, TokenForm, UserForm, manageable_users
from editor.accounts.models import Group, Membership, Token, User
from editor.admin.pages import WorkspaceAdmin
from editor.admin.site import site


@admin.register(User, site=site)
class UserAdmin(WorkspaceAdmin):
    form = UserForm
    list_display = ("username", "email", "role", "is_superuser", "is_active", "last_login")
    search_fields = ("username", "email")
    ordering = ("username",)

    def get_queryset(self, request: Any) -> QuerySet[User]:
        members = User.objects.filter(memberships__in=Membership.objects.visible_to(request.actor))
        return members.annotate(role=F("memberships__role"))

    @admin.display(ordering="role")
    def role(self, user: Any) -> str:
        return str(user.role).capitalize()

    def get_fields(self, request: Any, obj: Any = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return ["username", "email", "is_active", "is_superuser"]
        return ["username", "email", "role", "new_password", "is_active", "is_superuser"]

    def get_readonly_fields(self, request: Any, obj: User | None = None) -> list[str]:
        # Workflows name their assignees by username.
        return (["username"] if obj else []) + ([] if request.user.is_superuser else ["is_superuser"])

    def has_change_permission(self, request: Any, obj: User | None = None) -> bool:
        return obj is None or manageable_users(request).filter(pk=obj.pk).exists()

    def has_delete_permission(self, request: Any, obj: User | None = None) -> bool:
        """Users are made inactive instead, so that a name in a run's history stays theirs."""
        return False

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        if password := form.cleaned_data["new_password"]:
            obj.set_password(password)
        obj.save()
        role = {"role": form.cleaned_data["role"]}
        Membership.objects.update_or_create(role, workspace_id=request.actor.workspace_id, user=obj)
        if password and obj == request.user:
            update_session_auth_hash(request, obj)


@admin.register(Group, site=site)
class GroupAdmin(WorkspaceAdmin):
    form = GroupForm
    fields = ("name", "role", "members", "grants")
    list_display = ("name", "role", "grants")
    ordering = ("name",)

    def get_readonly_fields(self, request: Any, obj: Group | None = None) -> list[str]:
        return ["name"] if obj else []

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        obj.workspace_id = request.actor.workspace_id
        obj.save()


@admin.register(Token, site=site)
class TokenAdmin(WorkspaceAdmin):
    form = TokenForm
    fields = ("membership", "label", "is_agent", "scopes", "expires_at")
    list_display = ("__str__", "membership", "is_agent", "scopes", "expires_at", "created_at")
    list_select_related = ("membership__user",)
    ordering = ("-id",)

    def get_readonly_fields(self, request: Any, obj: Token | None = None) -> list[str]:
        return ["membership", "is_agent", "scopes"] if obj else []

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.workspace_id = request.actor.workspace_id
            request.new_token = obj.generate()
        obj.save()

    def response_add(self, request: Any, obj: Token, post_url_continue: str | None = None) -> HttpResponse:
        # A page of its own: a message would pass through a cookie.
        context = {**site.each_context(request), "title": "New token", "opts": self.opts, "token": request.new_token}
        return TemplateResponse(request, "admin/new_token.html", context)
