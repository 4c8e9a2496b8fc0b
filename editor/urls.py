from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import URLPattern, path

from editor import failures, views
from editor.accounts.first_admin import LINK_PREFIX
from editor.accounts.views import create_first_admin
from editor.api import api

_api_urls = api.urls
for pattern in _api_urls[0]:
    if isinstance(pattern, URLPattern):
        # The API authenticates by itself, and answers 401 where a page would redirect.
        login_not_required(pattern.callback)

urlpatterns = [
    path("api/v1/", _api_urls),
    path("healthz", views.health),
    path("", views.app),
    path("workflows/<name>", views.app),
    path("runs", views.app),
    path("runs/<id>", views.app),
    path("inbox", views.app),
    path("accounts/login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path(f"{LINK_PREFIX}<secret>/", create_first_admin),
]

handler400 = failures.bad_request
handler404 = failures.not_found
handler500 = failures.server_error
