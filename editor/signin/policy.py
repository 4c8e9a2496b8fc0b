"""The content security policy."""

from typing import Any

from csp.constants import NONE, SELF, UNSAFE_INLINE


def content_security_policy(public_url: str) -> dict[str, Any]:
    # Some browsers do not count a page's own websockets as 'self'.
    public = [public_url, public_url.replace("http", "ws", 1)] if public_url else []
    directives = {
        "default-src": [NONE],
        "script-src": [SELF],
        # CodeMirror, Radix, Swagger UI and the admin site add styles as they run. No style can fetch from elsewhere.
        "style-src": [SELF, UNSAFE_INLINE],
        "img-src": [SELF, "data:"],
        "font-src": [SELF],
        "connect-src": [SELF, *public],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
    return {"DIRECTIVES": directives}
