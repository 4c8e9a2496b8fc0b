"""Small workflow documents, and shortcuts for getting them onto a server."""

import json
from itertools import pairwise


def document(name, *nodes, **fields):
    """The nodes in a row, then an end."""
    nodes = [*nodes, {"id": "done", "type": "end"}]
    connections = [{"from": one["id"], "to": two["id"]} for one, two in pairwise(nodes)]
    return {"name": name, "start": nodes[0]["id"], "nodes": nodes, "connections": connections, **fields}


def child(name):
    return {"id": f"call-{name}", "type": "child-workflow", "workflow": name}


def using(name, *tools, **permissions):
    return document(name, permissions={"tools": [{"tool": tool} for tool in tools], **permissions})


def create(api, data):
    response = api.post("/workflows", {"source": json.dumps(data)})
    assert response.status_code == 201, response.json()
    return response.json()


def edit(api, name, *operations):
    revision = api.get(f"/workflows/{name}/draft").json()["revision"]
    return api.patch(f"/workflows/{name}/draft", {"revision": revision, "patch": list(operations)})


def put(path, value):
    return {"op": "add", "path": path, "value": value}


def publish(api, data):
    create(api, data)
    response = api.post(f"/workflows/{data['name']}/versions")
    assert response.status_code == 201, response.json()
    return response.json()


def refusal(response):
    assert response["Content-Type"] == "application/problem+json"
    return response.status_code, response.json()["code"]
