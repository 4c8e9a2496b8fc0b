"""An MCP server with its own authorization server, whose refresh tokens work once."""

import hashlib
import threading
import time
from base64 import urlsafe_b64encode
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.web_server import Page, WebServer, redirect


class OAuthServer(WebServer):
    def __init__(self):
        super().__init__(self._answer)
        self.provider = {"type": "mcp-streamable-http", "endpointUrl": f"{self.url}/mcp", "oauth": {}}
        self.issued = 0
        self.access_token = self.refresh_token = self._challenge = None
        self.reused = []
        self._lock = threading.Lock()

    def _answer(self, request):
        url = urlsplit(request.path)
        match url.path:
            case "/.well-known/oauth-protected-resource/mcp":
                return Page({"resource": f"{self.url}/mcp", "authorization_servers": [self.url]})
            case "/.well-known/oauth-authorization-server":
                paths = {"authorization": "authorize", "token": "token", "registration": "register"}
                endpoints = {f"{name}_endpoint": f"{self.url}/{path}" for name, path in paths.items()}
                return Page({"issuer": self.url, "code_challenge_methods_supported": ["S256"], **endpoints})
            case "/register":
                return Page(request.json | {"client_id": "flowyard"}, 201)
            case "/authorize":
                asked = dict(parse_qsl(url.query))
                self._challenge = asked["code_challenge"]
                return redirect(f"{asked['redirect_uri']}?{urlencode({'code': 'a-code', 'state': asked['state']})}")
            case "/token":
                return self._token(dict(parse_qsl(request.body.decode())))
            case "/mcp":
                return self._mcp(request)
        return Page(status=404)

    def _token(self, form):
        if form["grant_type"] == "refresh_token":
            time.sleep(0.3)  # Long enough for a second worker to try the same.
        with self._lock:
            proof = urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
            if proof.decode().rstrip("=") != self._challenge and form.get("refresh_token", "") != self.refresh_token:
                self.reused.append(form)
                return Page({"error": "invalid_grant"}, 400)
            self.issued += 1
            self.access_token, self.refresh_token = f"oauth-access-{self.issued}", f"oauth-refresh-{self.issued}"
            tokens = {"access_token": self.access_token, "refresh_token": self.refresh_token}
            return Page(tokens | {"token_type": "Bearer", "expires_in": 3600})

    def _mcp(self, request):
        if (sent := request.headers["Authorization"]) != f"Bearer {self.access_token}":
            return Page(status=401, headers={"WWW-Authenticate": "Bearer"})
        if request.method != "POST" or "id" not in request.json:
            return Page(status=202 if request.method == "POST" else 405)
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "vault", "version": "1"}}
        result = {
            "initialize": about | {"protocolVersion": "2025-06-18"},
            "tools/list": {"tools": [{"name": "whoami", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [{"type": "text", "text": sent}]},
        }.get(request.json["method"])
        return Page({"jsonrpc": "2.0", "id": request.json["id"], "result": result}) if result else Page(status=400)
