"""The REST API under generated requests: no 5xx, and every reply as its OpenAPI document says.

FUZZ_EXAMPLES=200 makes it a long search.
"""

import os
import subprocess
from pathlib import Path

import pytest

from runtime.building import Flow
from tests.support.cluster import Cluster
from tests.support.driving import Caller

FUZZER = Path(__file__).parents[2] / ".venv/fuzzer/bin/schemathesis"
EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "6")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# With no worker or scheduler, these are the only calls that could reach an address that the fuzzer made up.
REACHING_OUT = "/(model-setup|tool-calls)"
CONFIG = """
[parameters]
"query.wait" = 0
"path.token_id" = 0

[[operations]]
exclude-method = "DELETE"
exclude-name = "PATCH /api/v1/workflows/{{name}}"

[operations.parameters]
"path.name" = "asking"
"path.node" = "ask"
"path.run_id" = "{run}"
"path.request_id" = "{request}"
"query.wait" = 0
"""


@pytest.mark.timeout(3600)
def test_generated_requests_meet_no_server_error_and_no_undocumented_reply(tmp_path):
    with Cluster("distributed", tmp_path) as cluster:
        server = Caller(cluster)
        run = server.start(Flow("asking").add("ask", "user-input"))
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(run=run["id"], request=server.requests(run)[0]["id"]))
        cluster.kill("worker", "scheduler")
        options = {
            "--header": f"Authorization: {server.api.headers['Authorization']}",
            "--checks": CHECKS,
            "--exclude-path-regex": REACHING_OUT,
            "--exclude-path": "/api/v1/mail",  # It cannot make a message/rfc822.
            "--phases": "examples,fuzzing",
            "--max-examples": EXAMPLES,
            "--seed": "1",
            "--suppress-health-check": "all",
            "--generation-database": "none",
            "--max-redirects": "0",
            "--warnings": "off",
        }
        command = [FUZZER, "run", f"{cluster.url}/api/v1/openapi.json", "--no-shrink", *map("=".join, options.items())]

        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

        assert done.returncode == 0, f"{done.stdout}{done.stderr}\n{cluster.log('web')[-5000:]}"
