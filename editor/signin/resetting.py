"""Links that set a new password."""

import asyncio
import logging
import threading
from itertools import product
from uuid import uuid4

from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction

from editor.accounts.actors import server_actor
from editor.accounts.models import User
from editor.audit.log import record
from editor.rest.problems import Refusal
from providers.mail.settings import mail_is_configured
from runtime.errors import CallError

logger = logging.getLogger(__name__)

_LETTER = """Someone asked to reset the password of "{username}" on Flowyard. To choose a new one, open this link:

{link}

It works once, within an hour. If you did not ask, ignore this mail: your password stays as it is.
"""


def can_mail() -> bool:
    """A link is never made from a request's Host header, which whoever asks for the mail chooses."""
    return bool(settings.PUBLIC_URL) and mail_is_configured()


def link_path(user: User) -> str:
    """It stops working when the user's password or address changes, or they sign in."""
    return f"/accounts/password/reset/key/{user_pk_to_url_str(user)}-{default_token_generator.make_token(user)}/"


@transaction.atomic
def let_back_in(username: str, *, drop_second_factor: bool) -> str:
    """For the operator, who hands the link over. Returns its path."""
    if (user := User.objects.filter(username=username).first()) is None:
        raise Refusal(404, "not-found", f'There is no user "{username}" on this server.')
    actions = ["account.reset-link-made"]
    if drop_second_factor and Authenticator.objects.filter(user=user).delete()[0]:
        actions.append("account.two-factor-off")
    for workspace_id, action in product(user.memberships.values_list("workspace_id", flat=True), actions):
        record(server_actor(workspace_id), action, username)
    return link_path(user)


def mail_link(user: User) -> None:
    """In the background, so that neither a delay nor a failure tells the asker that the address is known."""
    letter = _LETTER.format(username=user.username, link=settings.PUBLIC_URL + link_path(user))
    threading.Thread(target=_send, args=(user, letter), name="reset-mail", daemon=True).start()


def _send(user: User, letter: str) -> None:
    from providers.mail.sending import send_mail

    try:
        asyncio.run(send_mail(to=[user.email], subject="Reset your Flowyard password", body=letter, key=uuid4().hex))
    except CallError as error:
        logger.error("The password reset link of %s was not mailed. %s", user.username, error.message)
