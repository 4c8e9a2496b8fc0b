import pytest

from tests.support.cluster import Cluster
from tests.support.driving import Caller
from tests.support.mcp import agent_token
from tests.system.conftest import CRASH


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With two web processes. The browser's tests use MCP on an embedded server."""
    parts = ("web", "web-2", "worker", "scheduler")
    with Cluster("distributed", tmp_path_factory.mktemp("mcp"), parts=parts) as cluster:
        yield Caller(cluster)
        assert not [name for name in cluster.processes if CRASH.search(cluster.log(name))], cluster.folder


@pytest.fixture(scope="module")
def token(server):
    return agent_token(server.cluster)
