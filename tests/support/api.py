"""A caller of the REST API, in process."""

import json

from django.test import Client

from editor.accounts.services import create_user
from editor.accounts.tokens import create_token

PASSWORD = "a long test password"


class Api:
    def __init__(self, token):
        self.token = token
        self.client = Client(headers={"Authorization": f"Bearer {token}"})

    @classmethod
    def for_new_user(cls, workspace, username, role, *, is_agent=False):
        create_user(workspace, username, PASSWORD, role)
        return cls(create_token(workspace.pk, username, is_agent=is_agent)[1])

    def send(self, method, path, body=None, **headers):
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1{path}", data, content_type="application/json", headers=headers)

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, body=None):
        return self.send("POST", path, body)

    def put(self, path, body):
        return self.send("PUT", path, body)

    def patch(self, path, body):
        return self.send("PATCH", path, body)

    def delete(self, path):
        return self.send("DELETE", path)
