"""The commands that administer a server, run as processes against a real one."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.support.cluster import MODES, Cluster
from tests.support.documents import child, document, using
from tests.support.services import free_port, shared_postgres

PROVIDERS = "providers:\n  main: {config: {apiKey: secret-1}}\n"
MODELS = "models:\n  general: {provider: main, config: {model: small}}\n"
TOOLSETS = "toolsets:\n  staging: {provider: {type: mcp-stdio, command: no-such-program}}\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Cluster("embedded", tmp_path_factory.mktemp("server")) as cluster:
        cluster.env["FLOWYARD_TOKEN"] = cluster.api().headers["Authorization"].split()[1]
        yield cluster


@pytest.fixture
def files(tmp_path):
    def write(**contents):
        for name, content in contents.items():
            (tmp_path / f"{name}.yaml").write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path

    return write


def failure(cluster, *arguments, **env):
    done = cluster.cli(*arguments, check=False, env=env)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done


def test_help_and_version_do_not_load_django():
    for option in ("--help", "--version"):
        done = subprocess.run([sys.executable, "-X", "importtime", "-m", "editor.cli", option], capture_output=True)
        assert b"flowyard" in done.stdout
        assert b"django" not in done.stderr


@pytest.mark.parametrize("mode", MODES)
def test_commands_that_meet_a_new_database_at_once_all_succeed_and_make_one_operator(mode, tmp_path):
    unstarted = Cluster(mode, tmp_path)
    if mode == "distributed":
        unstarted.env |= {"DATABASE_URL": shared_postgres().new_database(), "FLOWYARD_SECRET_KEY": "a key"}
        unstarted.env |= {"REDIS_URL": f"redis://127.0.0.1:{free_port()}"}

    with ThreadPoolExecutor() as threads:
        done = list(threads.map(lambda name: unstarted.cli("user", "create", name, "--role", "admin", "--json"), "abc"))

    assert sorted(json.loads(each.stdout)["isOperator"] for each in done) == [False, False, True]


def test_a_new_agent_token_works_at_once(server):
    token = json.loads(server.cli("--json", "token", "create", "operator", "--agent").stdout)["token"]
    me = httpx2.get(f"{server.url}/api/v1/me", headers={"Authorization": f"Bearer {token}"}, trust_env=False)
    assert me.json()["username"] == "operator"


@pytest.mark.parametrize(
    ("arguments", "env", "complaint"),
    [
        ("user create operator --role viewer", {}, "already exists"),
        ("user create other --role owner", {}, "Choose from viewer"),
        ("token create nobody", {}, 'no user "nobody"'),
        ("token create operator", {"REDIS_URL": "redis://cache.example.com"}, "DATABASE_URL is not"),
        ("config validate absent", {}, "is not a folder"),
        ("deploy absent.yaml --name one", {}, "cannot be read"),
        ("deploy absent.yaml --name one", {"FLOWYARD_TOKEN": ""}, "Set FLOWYARD_TOKEN"),
        ("deploy absent.yaml --name one --bind shop", {}, "not a pair"),
    ],
)
def test_failures_are_plain_sentences_and_one_json_document(server, arguments, env, complaint):
    done = failure(server, *arguments.split(), "--json", **env)
    assert complaint in done.stderr
    assert complaint in json.loads(done.stdout)["detail"]


def test_configuration_is_applied_whole_or_not_at_all_even_with_a_tool_server_down(server, files):
    folder = files(models=MODELS, toolsets=TOOLSETS)
    assert 'provider "main"' in server.cli("config", "validate", folder).stdout
    assert "Nothing was changed" in failure(server, "config", "apply", folder).stderr
    assert "providers.yaml:2" in failure(server, "config", "apply", files(providers="providers:\n  main: 7")).stderr
    assert not server.api().get("/me").json()["hasModel"]

    applied = json.loads(server.cli("config", "apply", files(providers=PROVIDERS), "--json").stdout)

    assert (applied["models"], applied["toolsets"]) == ({"general": "created"}, {"staging": "created"})
    assert "no-such-program" in applied["warnings"][0]
    assert server.api().get("/me").json()["hasModel"]


def test_deploying_publishes_siblings_and_needs_approval(server, files):
    top = files(
        top=document("top", child("middle")),
        middle=using("middle", "workflow/leaf"),
        leaf=using("leaf", "std/send_mail"),
    )
    command = ("deploy", top / "top.yaml", "--name", "live")

    assert "tool:std/send_mail" in failure(server, *command).stderr
    assert server.api().get("/deployments/live").status_code == 404

    server.cli(*command, "--approve")
    assert server.api().get("/deployments/live").json()["version"] == 1


def test_deploying_again_updates_the_draft_in_place_unless_the_file_is_broken(server, files):
    command = ("deploy", files(plain=document("plain", layout={"done": [1, 2]})) / "plain.yaml", "--name", "plain")
    server.cli(*command)

    files(plain=document("plain", title="Second"))
    assert json.loads(server.cli(*command, "--json").stdout)["version"] == 2

    files(plain="name: plain\nstart: nowhere\nnodes: [{id: done, type: end}]")
    assert "plain.yaml:2:" in failure(server, *command).stderr
    draft = server.api().get("/workflows/plain/draft").json()["document"]
    assert (draft["title"], draft["layout"]) == ("Second", {"done": [1, 2]})


def test_a_server_that_is_not_there_is_named(server, files):
    nowhere = f"http://127.0.0.1:{free_port()}"
    file = files(one=document("one")) / "one.yaml"
    assert f"No answer from {nowhere}" in failure(server, "deploy", file, "--name", "one", FLOWYARD_URL=nowhere).stderr
