import httpx2
import pytest

from tests.support.cluster import MODES, Cluster
from tests.support.model_server import ModelServer
from tests.support.services import free_port
from tests.support.triggers import DOMAIN, FLOWYARD, Rig, echoing_model


@pytest.fixture(scope="session", params=MODES)
def running_rig(request, tmp_path_factory):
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
        with Cluster(request.param, tmp_path_factory.mktemp("triggers"), environment) as cluster:
            yield Rig(cluster, port).configure(model.url)
            assert not [name for name in cluster.processes if "Traceback" in cluster.log(name)], cluster.folder


@pytest.fixture
def rig(running_rig):
    return running_rig


@pytest.fixture
def http():
    with httpx2.Client(trust_env=False, timeout=60) as client:
        yield client
