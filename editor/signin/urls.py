"""The pages of allauth that Flowyard uses. The names are those by which allauth redirects."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, register_converter
from django.urls.converters import StringConverter
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache

from editor.accounts.models import User
from editor.signin.throttling import recognise

_ACCOUNT, _MFA, _OWN = "allauth.account.views", "allauth.mfa", "editor.signin"

_OPEN = {
    "account_login": ("login/", f"{_ACCOUNT}.login"),
    "account_logout": ("logout/", f"{_OWN}.views.sign_out"),
    "account_signup": ("signup/", f"{_ACCOUNT}.signup"),
    "account_reset_password": ("password/reset/", f"{_OWN}.views.forgot_password"),
    "account_reset_password_done": ("password/reset/done/", f"{_ACCOUNT}.password_reset_done"),
    "account_reset_password_from_key": (
        "password/reset/key/<b36:uidb36>-<key>/",
        f"{_ACCOUNT}.password_reset_from_key",
    ),
    "account_reset_password_from_key_done": ("password/reset/key/done/", f"{_ACCOUNT}.password_reset_from_key_done"),
    "mfa_authenticate": ("2fa/authenticate/", f"{_OWN}.views.ask_for_code"),
    "sso_begin": ("oidc/login/", f"{_OWN}.oidc.begin"),
    "sso_callback": ("oidc/callback/", f"{_OWN}.oidc.finish"),
}
_SIGNED_IN = {
    **dict.fromkeys(("mfa_index", "socialaccount_connections", "account_set_password"), ("", f"{_OWN}.views.overview")),
    "account_change_password": ("password/change/", f"{_ACCOUNT}.password_change"),
    "account_address": ("address/", f"{_OWN}.views.change_address"),
    "account_reauthenticate": ("reauthenticate/", f"{_ACCOUNT}.reauthenticate"),
    "mfa_reauthenticate": ("2fa/reauthenticate/", f"{_MFA}.base.views.reauthenticate"),
    "mfa_activate_totp": ("2fa/activate/", f"{_MFA}.totp.views.activate_totp"),
    "mfa_deactivate_totp": ("2fa/deactivate/", f"{_MFA}.totp.views.deactivate_totp"),
    "mfa_view_recovery_codes": ("2fa/codes/", f"{_MFA}.recovery_codes.views.view_recovery_codes"),
    "mfa_generate_recovery_codes": ("2fa/codes/renew/", f"{_MFA}.recovery_codes.views.generate_recovery_codes"),
    "mfa_download_recovery_codes": ("2fa/codes/download/", f"{_MFA}.recovery_codes.views.download_recovery_codes"),
    "sso_disconnect": ("oidc/disconnect/", f"{_OWN}.oidc.disconnect"),
}


class _Base36(StringConverter):
    regex = "[0-9A-Za-z]{1,12}"


register_converter(_Base36, "b36")


def _page(name: str, route: str, view_name: str) -> URLPattern:
    """Loaded on first use, since the views bring fido2, requests and PyJWT with them."""

    @never_cache
    def view(request: HttpRequest, **parameters: str) -> HttpResponse:
        response: HttpResponse = import_string(view_name)(request, **parameters)
        if isinstance(request.user, User):
            recognise(response, request.user)
        return response

    return path(f"accounts/{route}", login_not_required(view) if name in _OPEN else view, name=name)


OPEN_ROUTES = {f"accounts/{route}" for route, _ in _OPEN.values()}
urlpatterns = [_page(name, *page) for name, page in (_OPEN | _SIGNED_IN).items()]
