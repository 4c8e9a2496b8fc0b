from django.conf import settings
from django.http import HttpRequest


def sso(request: HttpRequest) -> dict[str, str]:
    return {"sso_name": settings.OIDC.name if settings.OIDC else ""}
