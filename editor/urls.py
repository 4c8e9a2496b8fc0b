from django.urls import include, path

import editor.connections.admin
import editor.inbox.admin  # noqa: F401 (each registers its pages with the site)
from editor import views
from editor.accounts.first_admin import LINK_PREFIX
from editor.accounts.views import create_first_admin
from editor.admin.site import site
from editor.api import api_urls
from editor.rest import failures

urlpatterns = [
    path("api/v1/docs", views.api_browser),
    path("api/v1/", api_urls()),
    path("", views.app),
    path("workflows/<name>", views.app),
    path("workflows/<name>/versions", views.app),
    path("deployments", views.app),
    path("deployments/<name>", views.app),
    path("deployments/<name>/triggers", views.app),
    path("runs", views.app),
    path("runs/<id>", views.app),
    path("tokens", views.app),
    path("agents", views.app),
    path("inbox/<id>", views.app),
    path("deployments/<name>/dashboard", views.app),
    path("workflows/<name>/tests", views.app),
    path("inbox", views.app),
    path("", include("editor.signin.urls")),
    path(f"{LINK_PREFIX}<secret>/", create_first_admin),
    path("", include("editor.triggers.urls")),
    path("", include("editor.connections.urls")),
    path("", include("editor.members.urls")),
    path("", include("editor.operations.urls")),
    path("admin/", site.urls),
]

handler400 = failures.bad_request
handler404 = failures.not_found
handler500 = failures.server_error
