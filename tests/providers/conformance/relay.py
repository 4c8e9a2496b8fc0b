"""The client that the conformance suite starts. It hands the scenario to the test's process, which is already warm."""

import json
import os
import socket
import sys

scenario = {
    "name": os.environ["MCP_CONFORMANCE_SCENARIO"],
    "url": sys.argv[-1],
    "context": json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}")),
}
with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as connection:
    connection.sendall(json.dumps(scenario).encode() + b"\n")
    sys.exit(connection.makefile().read() or 0)
