import re

import pytest

from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller, Ledger

# channels_redis logs a traceback of its own whenever a test stops Redis.
CRASH = re.compile(r"^(?!.* channels_redis\.).+\nTraceback", re.MULTILINE)


@pytest.fixture
def ledger(tmp_path):
    ledger = Ledger(tmp_path)
    yield ledger
    ledger.release()


@pytest.fixture(scope="module", params=MODES)
def mode(request):
    return request.param


@pytest.fixture(scope="module")
def environment():
    return {}


@pytest.fixture(scope="module")
def running(mode, environment, tmp_path_factory):
    with Cluster(mode, tmp_path_factory.mktemp(mode), environment) as cluster:
        yield Caller(cluster).configure_ledger()
        assert not [name for name in cluster.processes if CRASH.search(cluster.log(name))], cluster.folder


@pytest.fixture
def server(running):
    """One installation for the whole module, started again if the last test left part of it down."""
    running.cluster.start()
    return running
