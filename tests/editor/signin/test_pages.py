import subprocess
import sys

import pytest

from editor.signin.urls import urlpatterns
from tests.support.signing_in import signed_in, turn_on_totp

STARTING = """
import django, sys, tests.settings
tests.settings.os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
import editor.server.worker, editor.urls
print(*sys.modules)
"""


def test_every_page_is_in_the_products_frame_and_is_never_cached(ada, provider, client):
    turn_on_totp(guarded := signed_in())
    paths = {f"/{page.pattern}".replace("<b36:uidb36>-<key>", "1-x") for page in urlpatterns}
    seen = set()
    for browser in (client, signed_in(), guarded):
        for path in sorted(paths):
            page = browser.get(path)
            if page.status_code == 200 and page["Content-Type"].startswith("text/html"):
                assert "accounts/base.html" in [template.name for template in page.templates], path
                assert "no-store" in page["Cache-Control"], path
                seen.add(path)

    assert len(seen) >= 14


@pytest.mark.parametrize("rest", ["email/", "password/set/", "login/code/", "3rdparty/signup/", "2fa/webauthn/"])
def test_the_rest_of_allauth_is_not_routed(operator, rest):
    page = operator.get(f"/accounts/{rest}")

    assert (page.status_code, "There is no such page" in page.text) == (404, True)


def test_starting_loads_none_of_allauths_views_or_their_libraries():
    loaded = set(subprocess.check_output([sys.executable, "-c", STARTING], text=True).split())

    assert "allauth.mfa.models" in loaded
    assert not loaded & {"allauth.account.views", "fido2", "jwt", "oauthlib", "qrcode", "requests"}
