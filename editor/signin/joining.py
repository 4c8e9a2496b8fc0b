"""The only way to a new account from the browser: an invitation that this session has opened."""

from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect

from editor.accounts.models import User
from editor.members.invitations import accept_pending, pending
from editor.rest.problems import Refusal


def is_invited(request: HttpRequest) -> bool:
    return pending(request) is not None


def join(request: HttpRequest, user: User) -> User:
    """Saves the user. Someone quicker may have taken the invitation or the name."""
    try:
        with transaction.atomic():
            user.save()
            accept_pending(request, user)
    except (Refusal, IntegrityError) as error:
        why = error.detail if isinstance(error, Refusal) else "That username has just been taken. Choose another."
        messages.error(request, why)
        raise ImmediateHttpResponse(redirect("account_signup")) from None
    return user
