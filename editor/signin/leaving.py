from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def leave_by_page(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """The policy lets no form end at another site, even through a redirect, so a page of ours stands in between."""
    address = response.get("Location", "")
    if not address.startswith(("http://", "https://")):
        return response
    page = render(request, "accounts/leaving.html", {"address": address})
    page["Refresh"], page["Cache-Control"] = f"0; url={address}", "no-store"
    return page
