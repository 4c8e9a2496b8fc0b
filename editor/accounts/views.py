from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from editor.accounts import first_admin
from editor.accounts.models import User
from editor.signin.auditing import note


class FirstAdminForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)


@login_not_required
@never_cache
def create_first_admin(request: HttpRequest, secret: str) -> HttpResponse:
    if not first_admin.is_open(secret):
        return _link_used(request)
    form = FirstAdminForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/first_admin.html", {"form": form})
    user = first_admin.claim(secret, form.cleaned_data["username"], form.cleaned_data["password1"])
    if user is None:
        return _link_used(request)
    login(request, user)
    note(user, "signed-in", method="password")
    return redirect("/")


def _link_used(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/link_used.html", status=410)
