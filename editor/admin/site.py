from functools import partial, wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from unfold.sites import UnfoldAdminSite

from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_browser
from editor.accounts.choosing import prefer
from editor.accounts.models import User, Workspace
from editor.accounts.roles import Role
from editor.rest.problems import Refusal

FIELD = "_workspace"
_IN_EVERY_FORM = b'<input type="hidden" name="csrfmiddlewaretoken"'


class AdminRequest(HttpRequest):
    user: User
    actor: Actor


class WorkspaceAdminSite(UnfoldAdminSite):
    """Open to a workspace's admins, who see only that workspace."""

    def has_permission(self, request: HttpRequest) -> bool:
        try:
            actor = request.actor = actor_for_browser(request, request.POST.get(FIELD))  # type: ignore[attr-defined]
        except Refusal as refusal:
            raise PermissionDenied(refusal.detail) from None
        return actor is not None and actor.has_role(Role.ADMIN)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def in_workspace(request: AdminRequest, *args: Any, **kwargs: Any) -> Any:
            response, workspace = view(request, *args, **kwargs), request.actor.workspace
            if isinstance(response, TemplateResponse):
                response.add_post_render_callback(partial(_name_workspace_in_forms, workspace))
            if request.method == "POST":
                prefer(response, workspace)  # For the page that comes next.
            return response

        return super().admin_view(in_workspace, cacheable)

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("admin:connections_provider_changelist")

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """Django's own page is neither throttled nor audited."""
        return redirect("account_change_password")

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one sign-in page, and this is not it."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next", "/admin/"))
        if not self.has_permission(request):
            raise PermissionDenied("Only admins can open the admin site.")
        return redirect("admin:index")


def _name_workspace_in_forms(workspace: str, response: HttpResponse) -> None:
    """So that a form left open still saves where it was opened. Most of the templates are Django's and unfold's."""
    field = format_html('<input type="hidden" name="{}" value="{}">', FIELD, workspace).encode()
    response.content = response.content.replace(_IN_EVERY_FORM, field + _IN_EVERY_FORM)


def subheader(request: AdminRequest) -> str:
    return str(Workspace.objects.get(pk=request.actor.workspace_id))


site = WorkspaceAdminSite()
