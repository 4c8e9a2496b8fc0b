"""Single sign-on. An identity is its issuer and subject, and is never matched to an account by mail address."""

import logging
from typing import Any, NoReturn

from allauth.account.internal.emailkit import valid_email_or_none
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.base.constants import AuthError
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView, OAuth2LoginView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from allauth.socialaccount.views import ConnectionsView
from allauth.utils import generate_unique_username
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from editor.accounts.models import User
from editor.signin import joining
from editor.signin.leaving import leave_by_page

logger = logging.getLogger(__name__)


class _Protocol(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return request.build_absolute_uri(reverse("sso_callback"))


class _Provider(OpenIDConnectProvider):
    oauth2_adapter_class = _Protocol

    def extract_email_addresses(self, data: Any) -> list[Any]:
        return []


# Here and not through INSTALLED_APPS, which would load requests and PyJWT into every process.
registry.register(_Provider)


class SsoAdapter(DefaultSocialAccountAdapter):
    def list_apps(self, request: HttpRequest, provider: Any = None, client_id: Any = None) -> list[Any]:
        if not (sso := settings.OIDC):
            raise Http404
        # With the issuer as its id, the subjects of a provider that replaces this one match nobody.
        names = {"provider": _Provider.id, "provider_id": sso.issuer, "name": sso.name}
        options = {"server_url": sso.issuer, "oauth_pkce_enabled": True}
        return [SocialApp(**names, client_id=sso.client_id, secret=sso.client_secret, settings=options)]

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        if not joining.is_invited(request):
            fix = "Open your invitation first, or sign in with your password and connect it under Sign-in and security."
            _turn_back(request, f"No Flowyard account is connected to that identity. {fix}")
        return True

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        user, claims = sociallogin.user, sociallogin.account.extra_data["userinfo"]
        address = valid_email_or_none(claims.get("email")) or ""
        user.username = generate_unique_username([claims.get("preferred_username"), address, "user"])
        user.email = address if claims.get("email_verified") is True else ""
        user.set_unusable_password()
        with transaction.atomic():
            joined = joining.join(request, user)
            sociallogin.save(request)
        return joined

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, extra_context: Any = None
    ) -> None:
        if error == AuthError.CANCELLED:
            _turn_back(request, f"Signing in with {provider.name} was cancelled.")
        cause = exception or request.GET.get("error") or "it was begun in another browser, or over 10 minutes ago"
        logger.warning("A sign-in through %s failed: %.500r", provider.app.provider_id, cause)
        _turn_back(request, f"Signing in with {provider.name} failed. Try again. The server's log has the cause.")


def _turn_back(request: HttpRequest, why: str) -> NoReturn:
    messages.error(request, why)
    raise ImmediateHttpResponse(redirect("/accounts/" if request.user.is_authenticated else "account_login"))


def _answer(step: Any, request: HttpRequest) -> HttpResponse:
    protocol = _Protocol(request, SsoAdapter().list_apps(request)[0].provider_id)
    response: HttpResponse = step.adapter_view(protocol)(request)
    return response


@require_POST
def begin(request: HttpRequest) -> HttpResponse:
    return leave_by_page(request, _answer(OAuth2LoginView, request))


@require_GET
def finish(request: HttpRequest) -> HttpResponse:
    return _answer(OAuth2CallbackView, request)


class _Disconnect(ConnectionsView):
    http_method_names = ["post"]

    def form_invalid(self, form: Any) -> HttpResponse:
        _turn_back(self.request, "It cannot be disconnected: it is not connected, or is your only way to sign in.")


disconnect = _Disconnect.as_view()
