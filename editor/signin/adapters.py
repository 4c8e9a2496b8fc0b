"""Where allauth's accounts meet Flowyard's."""

from pathlib import PurePath
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from editor.accounts.models import User
from editor.accounts.names import require_free_username
from editor.rest.problems import Refusal
from editor.signin import joining, resetting, throttling
from editor.signin.auditing import note
from editor.triggers.outsiders import address_of

# The rest are dropped: the web UI shows no messages, so they would turn up on some later page.
_MESSAGES = {
    "password_changed": "Your password is changed, and other browsers are signed out.",
    "totp_activated": "Two-factor sign-in is on.",
    "totp_deactivated": "Two-factor sign-in is off.",
    "account_connected": "Single sign-on is connected.",
    "account_connected_other": "That identity is already connected to another Flowyard account.",
    "account_disconnected": "Single sign-on is disconnected.",
}


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "The username or password is wrong.",
        "too_many_login_attempts": "Too many failed attempts. Wait five minutes, then try again.",
        "enter_current_password": "That is not your current password.",
    }

    def get_client_ip(self, request: HttpRequest) -> str:
        return address_of(request)

    def is_ajax(self, request: HttpRequest) -> bool:
        return False

    def is_safe_url(self, url: str) -> bool:
        """allauth would accept any port of any allowed host."""
        return url_has_allowed_host_and_scheme(url, context.request.get_host(), context.request.is_secure())

    def get_login_stages(self) -> list[str]:
        return ["allauth.mfa.stages.AuthenticateStage"]

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        return throttling.key_for(request, credentials["username"])

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        super().pre_authenticate(request, **credentials)
        if (counted := throttling.count_among_strangers(request, credentials["username"])) is None:
            raise self.validation_error("too_many_login_attempts")
        assert self._login_failed_rl_usage
        self._login_failed_rl_usage.usage += counted.usage  # The right password takes all of these back.

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        if user := User.objects.filter(username=credentials["username"]).first():
            note(user, "password-refused")

    def respond_user_inactive(self, request: HttpRequest, user: Any) -> HttpResponse:
        messages.error(request, "This account is turned off. Ask whoever runs this server.")
        return redirect("account_login")

    def add_message(self, request: HttpRequest, level: int, message_template: Any = "", *_: Any, **__: Any) -> None:
        if text := _MESSAGES.get(PurePath(message_template).stem):
            messages.add_message(request, level, text)

    def set_password(self, user: Any, password: str) -> None:
        user.set_password(password)
        user.save(update_fields=["password"])
        self._delete_login_attempts_cached_email(context.request, username=user.username)
        throttling.forget_strangers(context.request, user.username)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return "/accounts/"

    def send_password_reset_mail(self, user: Any, email: str, context: dict[str, Any]) -> None:
        resetting.mail_link(user)

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return joining.is_invited(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = User.normalize_username(username)
        try:
            require_free_username(username)
        except Refusal as refusal:
            raise ValidationError(refusal.detail) from None
        return str(super().clean_username(username, shallow))

    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> User:
        user.username, user.email = form.cleaned_data["username"], form.cleaned_data["address"]
        user.set_password(form.cleaned_data["password1"])
        return joining.join(request, user)
