"""What only a real web server can refuse."""

import socket
from http.client import HTTPConnection
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from editor.server.messages import MOST_MESSAGE_BYTES
from tests.support.cluster import Cluster
from tests.support.driving import Caller, ok
from tests.support.triggers import workflow

MIB = 2**20
REQUESTS_A_MINUTE = 60


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    environment = {"FLOWYARD_REQUESTS_A_MINUTE": str(REQUESTS_A_MINUTE)}
    with Cluster("embedded", tmp_path_factory.mktemp("limits"), environment) as cluster:
        yield Caller(cluster)
        assert "Traceback" not in cluster.log("serve")


def peak_memory(server):
    status = Path(f"/proc/{server.cluster.processes['serve'].pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


@pytest.mark.parametrize(
    ("path", "size"),
    [
        ("/api/v1/workflows", 8 * MIB),
        ("/accounts/login/", 8 * MIB),
        ("/api/v1/files", 26 * MIB),
        ("/webhook/a", 26 * MIB),
    ],
)
def test_a_body_is_refused_on_its_stated_length_before_any_of_it_is_sent(server, path, size):
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n".encode()

    for length, status in ((size, b"100"), (size + 1, b"413")):
        with socket.create_connection(("127.0.0.1", server.cluster.port)) as client:
            client.sendall(head % length)
            assert client.recv(12).split()[1] == status


def test_a_body_of_no_stated_length_is_refused_while_it_is_coming_and_is_not_kept(server):
    before = peak_memory(server)
    client = HTTPConnection("127.0.0.1", server.cluster.port)
    client.putrequest("POST", "/api/v1/workflows")
    client.putheader("Transfer-Encoding", "chunked")
    client.endheaders()

    for _ in range(9):  # The closing chunk is never sent.
        client.send(b"%x\r\n%b\r\n" % (MIB, bytes(MIB)))

    assert client.getresponse().status == 413
    assert server.api.post("/workflows", content=iter([bytes(MIB)] * 200)).json()["code"] == "too-large"
    assert peak_memory(server) - before < 100 * MIB
    client.close()


def test_the_largest_file_is_taken(server):
    assert ok(server.api.post("/files", files={"file": ("a", bytes(25 * MIB))}))["size"] == 25 * MIB


def test_a_socket_takes_only_small_messages_and_sends_large_ones(server):
    flow = workflow({"id": "wait", "type": "await-signal", "signal": "go"}, name="large")
    run = server.start(type("Flow", (), {"document": flow}), "x" * 2 * MIB)

    with server.socket(f"/ws/runs/{run['id']}") as watching:
        watching.send("x" * MOST_MESSAGE_BYTES)
        assert len(watching.recv(30)) > 2 * MIB
        assert watching.ping().wait(30)
        watching.send("x" * (MOST_MESSAGE_BYTES + 1))
        with pytest.raises(ConnectionClosedError):
            list(watching)


def test_a_token_past_its_rate_is_refused_on_every_interface(server):
    token = {"Authorization": f"Bearer {ok(server.api.post('/tokens', json={}))['token']}"}

    def is_refused_everywhere():
        while server.api.get("/runs", headers=token).status_code != 429:
            pass
        try:
            server.socket("/ws/inbox", **token).close()
        except InvalidStatus:
            return server.api.post(f"{server.cluster.url}/mcp", headers=token).status_code == 429

    # A minute may end in the middle of one try.
    assert is_refused_everywhere() or is_refused_everywhere()
    assert server.api.get("/runs").status_code == 200
