"""An OpenID Connect provider on loopback, which signs in whoever `person` describes."""

import hashlib
import secrets
import time
from base64 import urlsafe_b64encode
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

from tests.support.web_server import Page, WebServer, redirect

CLIENT_ID, CLIENT_SECRET = "flowyard", "a client secret that is long enough to sign with"


class IdentityProvider(WebServer):
    def __init__(self):
        super().__init__(self._answer)
        self.person = {"sub": "1001", "preferred_username": "ada", "email": "ada@example.com", "email_verified": True}
        self.token_claims = {}
        self.environment = {
            "FLOWYARD_OIDC_ISSUER": self.url,
            "FLOWYARD_OIDC_CLIENT_ID": CLIENT_ID,
            "FLOWYARD_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "FLOWYARD_OIDC_NAME": "Example ID",
        }
        self._asked = {}

    def _answer(self, request):
        url = urlsplit(request.path)
        match url.path:
            case "/.well-known/openid-configuration":
                endpoints = {
                    f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")
                }
                return Page({"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints})
            case "/authorization":
                asked = self._asked[code := secrets.token_hex()] = dict(parse_qsl(url.query))
                return redirect(f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")
            case "/token":
                return self._token(dict(parse_qsl(request.body.decode())))
            case "/userinfo" if request.headers["Authorization"] == "Bearer an-access-token":
                return Page(self.person)
        return Page(status=404)

    def _token(self, form):
        asked = self._asked.pop(form["code"], {})
        proof = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        expected = (asked.get("code_challenge"), asked.get("redirect_uri"), CLIENT_SECRET)
        if (proof, form["redirect_uri"], form["client_secret"]) != expected:
            return Page({"error": "invalid_grant"}, 400)
        claims = {"iss": self.url, "aud": CLIENT_ID, "sub": self.person["sub"], "exp": int(time.time()) + 600}
        id_token = jwt.encode(claims | self.token_claims, CLIENT_SECRET)
        return Page({"access_token": "an-access-token", "token_type": "Bearer", "id_token": id_token})
