"""django-unfold's settings. The colours are the web UI's own tokens."""

from typing import Any

_SHADES = (50, 100, 200, 300, 400, 500, 600, 700, 800, 900, 950)


def _link(title: str, icon: str, link: str) -> dict[str, str]:
    return {"title": title, "icon": icon, "link": link}


UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Flowyard",
    "SITE_HEADER": "Flowyard",
    "SITE_SUBHEADER": "editor.admin.site.subheader",
    "SITE_ICON": "/static/favicon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/favicon.svg"}],
    "STYLES": ["/static/tokens.css", "/static/connections/admin.css"],
    "BORDER_RADIUS": "var(--radius-md)",
    "COLORS": {
        "base": {str(shade): f"var(--grey-{shade})" for shade in _SHADES},
        "primary": {str(shade): f"var(--brand-{shade})" for shade in _SHADES},
    },
    "SIDEBAR": {
        "navigation": [
            {
                "title": "Connections",
                "items": [
                    _link("Providers", "cloud", "/admin/connections/provider/"),
                    _link("Model roles", "neurology", "/admin/connections/modelrole/"),
                    _link("Toolsets", "handyman", "/admin/connections/toolset/"),
                    _link("Credentials", "lock", "/admin/connections/credential/"),
                    _link("Inbox webhooks", "notifications", "/admin/inbox/webhook/"),
                ],
            },
            {
                "separator": True,
                "items": [
                    _link("Members and access", "group", "/workspace"),
                    {**_link("Back to workflows", "arrow_back", "/"), "active": False},
                ],
            },
        ]
    },
}
