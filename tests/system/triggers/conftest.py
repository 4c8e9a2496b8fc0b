from contextlib import ExitStack, contextmanager
from functools import cache

import httpx2
import pytest

from tests.support.cluster import MODES, Cluster
from tests.support.model_server import ModelServer
from tests.support.services import free_port
from tests.support.triggers import DOMAIN, FLOWYARD, Rig, echoing_model


@contextmanager
def running_rig(mode, folder):
    """Its outgoing mail goes to its own listener, unless it is for another domain, which the listener refuses."""
    port = free_port()
    with ModelServer(echoing_model) as model:
        environment = {
            "FLOWYARD_MAIL_DOMAIN": DOMAIN,
            "FLOWYARD_MAIL_LISTEN": f"127.0.0.1:{port}",
            "FLOWYARD_SMTP_URL": f"smtp://127.0.0.1:{port}",
            "FLOWYARD_MAIL_FROM": FLOWYARD,
            "FLOWYARD_PROXIES": "1",
            "OPENAI_BASE_URL": model.url,
        }
        with Cluster(mode, folder, environment) as cluster:
            yield Rig(cluster, port).configure(model.url)
            assert not [name for name in cluster.processes if "Traceback" in cluster.log(name)], cluster.folder


@pytest.fixture(scope="session")
def rig_in(tmp_path_factory):
    """Each mode starts once. A session fixture with the mode as its parameter would restart at each change of mode."""
    with ExitStack() as rigs:
        yield cache(lambda mode: rigs.enter_context(running_rig(mode, tmp_path_factory.mktemp("triggers"))))


@pytest.fixture(params=MODES)
def rig(request, rig_in):
    return rig_in(request.param)


@pytest.fixture
def http():
    with httpx2.Client(trust_env=False, timeout=60) as client:
        yield client
