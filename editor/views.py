import json
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe


@require_safe
@ensure_csrf_cookie
def app(request: HttpRequest, **_: str) -> HttpResponse:
    """The one page of the web UI, which reads its address and does the rest through the API."""
    return render(request, "app.html")


def api_browser(request: HttpRequest) -> HttpResponse:
    """`?deployment=NAME` shows that deployment's own document."""
    name = request.GET.get("deployment")
    url = f"/api/v1/deployments/{quote(name, safe='')}/openapi.json" if name else "/api/v1/openapi.json"
    options = json.dumps({"url": url, "layout": "BaseLayout", "deepLinking": True, "validatorUrl": None})
    context = {"swagger_settings": options, "api": {"title": "Flowyard API"}, "add_csrf": True}
    return render(request, "ninja/swagger.html", context)
