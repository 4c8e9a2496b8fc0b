from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from unfold.sites import UnfoldAdminSite

from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_user
from editor.accounts.models import User
from editor.accounts.roles import Role


class AdminRequest(HttpRequest):
    user: User
    actor: Actor


class WorkspaceAdminSite(UnfoldAdminSite):
    """Open to a workspace's admins, who see only that workspace."""

    def has_permission(self, request: HttpRequest) -> bool:
        actor = request.actor = actor_for_user(request.user)  # type: ignore[attr-defined]
        return actor is not None and actor.has_role(Role.ADMIN)

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("admin:connections_provider_changelist")

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one sign-in page, and this is not it."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next", "/admin/"))
        if not self.has_permission(request):
            raise PermissionDenied("Only admins can open the admin site.")
        return redirect("admin:index")


site = WorkspaceAdminSite()
