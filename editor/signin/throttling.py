"""Whose count a wrong password goes on, so that a stranger's guesses do not lock the account's owner out."""

from allauth.core.internal import ratelimit
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from editor.accounts.models import User

COOKIE = "known_browser"
COOKIE_SECONDS = 365 * 24 * 3600


def recognise(response: HttpResponse, user: User) -> None:
    """The cookie signs nobody in. A new password voids it."""
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        COOKIE, _mark(user), COOKIE_SECONDS, path="/accounts/", secure=secure, httponly=True, samesite="Lax"
    )


def is_known(request: HttpRequest, username: str) -> bool:
    """Whether this browser has been signed in to that account."""
    user = User.objects.filter(username__iexact=username).first() if COOKIE in request.COOKIES else None
    return user is not None and constant_time_compare(request.COOKIES[COOKIE], _mark(user))


def key_for(request: HttpRequest, username: str) -> str:
    return f"login {'known' if is_known(request, username) else ratelimit.get_ip(request)} {username.lower()}"


def count_among_strangers(request: HttpRequest, username: str) -> ratelimit.RateLimitUsage | None:
    """Bounds guessing from many addresses. None once the limit is reached."""
    if is_known(request, username):
        return ratelimit.RateLimitUsage([])
    return ratelimit.consume(request, app="allauth.account", action="strangers_failed", key=username.lower())


def forget_strangers(request: HttpRequest, username: str) -> None:
    ratelimit.clear(request, app="allauth.account", action="strangers_failed", key=username.lower())


def _mark(user: User) -> str:
    return salted_hmac(COOKIE, f"{user.pk} {user.password}", algorithm="sha256").hexdigest()
