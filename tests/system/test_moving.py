"""An installation moves from SQLite to PostgreSQL and back, by backups that are made while it serves."""

import json
import subprocess
from zipfile import ZipFile

from runtime.building import expr
from tests.support.cluster import SECRET_KEY, Cluster
from tests.support.driving import Caller, entry, flow_with_tools, ok

VALUE = {"z": "nul\0", "a": [1.0, 2**63, "é"]}


def asking_twice():
    flow = flow_with_tools().add("first", "user-input").then("pay", "tool-call", input=entry("paid"))
    return flow.then("second", "user-input").then("z", "end", input=expr("[input.value, nodes.second.output]"))


def rows_in(archive):
    """But for the few tables that a restore changes."""
    changed = ("audit_auditentry", "deployments_deployment", "connections_toolset", "accounts_workspace")
    with ZipFile(archive) as opened:
        tables = json.loads(opened.read("manifest.json"))["tables"]
        return {name: sorted(opened.read(f"tables/{name}.jsonl").splitlines()) for name in tables.keys() - changed}


def signed_in(cluster, like):
    """With the token that was made before the move."""
    cluster._clients["operator"] = type(like.api)(
        base_url=f"{cluster.url}/api/v1", headers=like.api.headers, timeout=60, trust_env=False
    )
    return Caller(cluster)


def test_a_waiting_run_moves_to_postgresql_and_back(tmp_path, ledger):
    out, copy, back = (tmp_path / f"{name}.zip" for name in ("out", "copy", "back"))
    with Cluster("embedded", tmp_path / "laptop") as laptop:
        first = Caller(laptop).configure_ledger()
        run = first.start(asking_twice(), ledger.input | {"value": VALUE})
        assert json.loads(laptop.cli("backup", out, "--json").stdout).items() >= {"runs": 1, "hasKey": True}.items()

    with Cluster("distributed", tmp_path / "servers", parts=()) as servers:
        subprocess.run([*servers.program, "restore", "-"], input=out.read_bytes(), env=servers.env, check=True)
        copy.write_bytes(subprocess.check_output([*servers.program, "backup", "-"], env=servers.env))
        assert rows_in(copy) == rows_in(out)
        servers.start("serve")
        server = signed_in(servers, first)
        ok(server.answer(server.requests(run)[0], "submit", value="one"))
        assert server.at_rest(run)["status"] == "waiting"
        assert server.start(flow_with_tools().add("z", "end", input="new"))["output"] == "new"
        servers.cli("backup", back)
        with ZipFile(back) as archive:
            assert SECRET_KEY not in archive.read("manifest.json").decode()

    with Cluster("embedded", tmp_path / "home", {"FLOWYARD_SECRET_KEY": SECRET_KEY}, parts=()) as home:
        home.cli("restore", back)
        home.start("serve")
        server = signed_in(home, first)
        ok(server.answer(server.requests(run)[0], "submit", value="two"))

        assert json.dumps(server.ended(run)["output"]) == json.dumps([VALUE, "two"])
        assert ledger.notes == ["paid"]
