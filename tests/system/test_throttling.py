import httpx2
import redis

from tests.support.cluster import PASSWORD, Cluster


def attempt(port, password):
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as browser:
        token = browser.get("/accounts/login/").cookies["csrftoken"]
        form = {"username": "operator", "password": password, "csrfmiddlewaretoken": token}
        return browser.post("/accounts/login/", data=form).text


def test_web_processes_count_failed_sign_ins_together_and_need_no_redis_for_it(tmp_path):
    with Cluster("distributed", tmp_path, parts=("web", "web-2")) as cluster:
        cluster.api()
        ports = [cluster.port_of(name) for name in cluster.parts]
        for number in range(5):
            assert "is wrong" in attempt(ports[number % 2], "not it")
        with redis.from_url(cluster.redis.url) as broker:
            broker.flushall()

        assert ["Too many failed attempts" in attempt(port, PASSWORD) for port in ports] == [True, True]
