from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.views import LogoutView, PasswordResetView
from allauth.mfa import app_settings as mfa_settings
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from editor.signin import resetting
from editor.signin.auditing import note
from editor.signin.forms import AddressForm

sign_out = LogoutView.as_view(http_method_names=["post"])
_ask_for_link = PasswordResetView.as_view()


def forgot_password(request: HttpRequest) -> HttpResponseBase:
    if not resetting.can_mail():
        return render(request, "accounts/no_mail.html")
    return _ask_for_link(request)


@require_safe
def overview(request: Any) -> HttpResponseBase:
    factors = dict(Authenticator.objects.filter(user=request.user).values_list("type", "data"))
    used = factors.get("recovery_codes", {}).get("used_mask", 0).bit_count()
    identities = SocialAccount.objects.filter(user=request.user, provider=settings.OIDC and settings.OIDC.issuer)
    facts = {"has_totp": "totp" in factors, "codes_left": mfa_settings.RECOVERY_CODE_COUNT - used}
    return render(request, "accounts/overview.html", facts | {"identities": identities})


# Whoever sets the address can reset the password, if there is one.
@reauthentication_required(enabled=lambda request: request.user.has_usable_password())  # type: ignore[untyped-decorator]
def change_address(request: Any) -> HttpResponseBase:
    form = AddressForm(request.POST if request.method == "POST" else None, initial={"email": request.user.email})
    if not form.is_valid():
        return render(request, "accounts/address.html", {"form": form})
    request.user.email = form.cleaned_data["email"]
    request.user.save(update_fields=["email"])
    note(request.user, "address-changed")
    messages.success(request, "Your mail address is saved.")
    return redirect("/accounts/")


def ask_for_code(request: HttpRequest) -> HttpResponseBase:
    from allauth.mfa.base.views import authenticate

    # allauth takes a form with no code for a security key's answer, even with those turned off.
    if request.method == "POST" and "code" not in request.POST:
        return redirect(request.path)
    response: HttpResponseBase = authenticate(request)
    return response
