import json

GREET = """\
name: greet
description: Greets **someone** by name.
categories: [Manners]
inputSchema: {type: object, required: [who], properties: {who: {type: string}}}
start: hello
nodes:
  - {id: hello, type: set, input: {template: "Hello {{ input.who }}"}}
  - {id: done, type: end, input: {expr: nodes.hello.output}}
connections: [{from: hello, to: done}]
"""


def echo(name, **fields):
    nodes = [{"id": "done", "type": "end", "input": {"expr": "input"}}]
    return {"name": name, "start": "done", "nodes": nodes} | fields


def deployed(api, document, **settings):
    name = document["name"]
    api.post("/workflows", {"source": json.dumps(document)})
    grants = api.post(f"/workflows/{name}/versions", {}).json()["grants"]
    assert api.put(f"/deployments/{name}", {"workflow": name, "approvedGrants": grants}).status_code == 200
    assert api.patch(f"/deployments/{name}", settings).status_code == 200
