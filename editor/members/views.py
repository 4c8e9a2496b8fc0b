from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from editor.accounts.choosing import prefer
from editor.accounts.models import User
from editor.members import invitations
from editor.rest.problems import Refusal


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link does not use it up, since mail scanners open links too."""
    if (invitation := invitations.find_open(secret)) is None:
        return render(request, "members/invitation_gone.html", status=410)
    if not isinstance(request.user, User):
        invitations.remember(request, secret)
    elif request.method == "POST":
        try:
            invitations.accept(secret, request.user)
        except Refusal as refusal:
            context = {"offer": invitation, "refusal": refusal.detail}
            return render(request, "members/join.html", context, status=refusal.status)
        response = redirect("/")
        prefer(response, invitation.workspace.name)
        return response
    return render(request, "members/join.html", {"offer": invitation})
