"""Access as commands manage it, and its end as another process sees it."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from runtime.building import Flow
from tests.support.cluster import Cluster
from tests.support.driving import Caller


def test_removing_a_member_on_one_web_process_ends_their_socket_and_stream_on_another(tmp_path):
    with Cluster("distributed", tmp_path, parts=("web", "web-2")) as cluster:
        server, member = Caller(cluster), cluster.api("reader", "viewer")
        run = server.start(Flow("idle").add("z", "end"), wait=0)
        other = {
            "FLOWYARD_URL": f"http://127.0.0.1:{cluster.port_of('web-2')}",
            "FLOWYARD_TOKEN": server.api.headers["Authorization"].removeprefix("Bearer "),
        }
        with (
            server.socket(f"/ws/runs/{run['id']}", Authorization=member.headers["Authorization"]) as socket,
            member.stream("GET", f"/runs/{run['id']}/events", headers={"Accept": "text/event-stream"}) as stream,
        ):
            cluster.cli("members", "remove", "reader", env=other)

            with pytest.raises(ConnectionClosed) as closed:
                socket.recv(60)
            stream.read()  # With no worker, the run never ends.

        assert (closed.value.rcvd.code, stream.status_code) == (4403, 200)
        (entry,) = json.loads(cluster.cli("audit", "--action", "member.removed", "--json", env=other).stdout)["items"]
        assert (entry["by"], entry["target"]) == ("operator", "reader")
        cluster.cli("user", "set", "reader", "--role", "admin", "--operator")
        assert server.api.patch("/users/operator", json={"operator": False}).json()["isOperator"] is False
