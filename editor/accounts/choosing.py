"""Which workspace a browser's request is for.

The cookie is only a preference, and all tabs share it. So each page also names its own workspace in what it sends.
"""

from django.conf import settings
from django.http import HttpResponseBase

COOKIE = "flowyard_workspace"
HEADER = "Flowyard-Workspace"
_YEAR = 365 * 24 * 3600


def prefer(response: HttpResponseBase, workspace: str) -> None:
    response.set_cookie(COOKIE, workspace, _YEAR, secure=settings.SESSION_COOKIE_SECURE, samesite="Lax")
