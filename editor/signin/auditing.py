"""Sign-ins and changes to credentials go into the audit log."""

from collections.abc import Callable
from typing import Any

from allauth.account import signals as account
from allauth.core import context
from allauth.mfa import signals as mfa
from allauth.socialaccount import signals as sso
from django.contrib.auth.signals import user_logged_out
from django.dispatch import Signal, receiver

from editor.accounts.models import User
from editor.audit.log import record_for_user


def note(user: User, what: str, **details: str) -> None:
    from editor.triggers.outsiders import address_of

    record_for_user(user, f"account.{what}", address=address_of(context.request), **details)


@receiver(account.user_logged_in)
def _signed_in(user: User, sociallogin: object = None, **_: Any) -> None:
    note(user, "signed-in", method="sso" if sociallogin else "password")


def _note_each(signal: Signal, what: str, when: Callable[[dict[str, Any]], bool] = bool) -> None:
    def receive(**sent: Any) -> None:
        if when(sent):
            note(sent.get("user") or sent["request"].user, what)

    signal.connect(receive, weak=False)


_note_each(user_logged_out, "signed-out", lambda sent: bool(sent["user"] and context.request))
_note_each(account.password_changed, "password-changed")
_note_each(account.password_reset, "password-reset")
_note_each(mfa.authentication_failed, "code-refused")
_note_each(mfa.authenticator_added, "two-factor-on", lambda sent: sent["authenticator"].type == "totp")
_note_each(mfa.authenticator_removed, "two-factor-off", lambda sent: sent["authenticator"].type == "totp")
_note_each(mfa.authenticator_used, "recovery-code-used", lambda sent: sent["authenticator"].type == "recovery_codes")
_note_each(mfa.authenticator_reset, "recovery-codes-renewed")
_note_each(sso.social_account_added, "sso-connected")
_note_each(sso.social_account_removed, "sso-disconnected")
