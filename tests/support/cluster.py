"""A real Flowyard, in either mode, as processes on a free loopback port."""

import atexit
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx2

from tests.support.services import Redis, free_port, shared_postgres, wait_until

ROOT = Path(__file__).parents[2]
MODES = ("embedded", "distributed")
PASSWORD = "a long test password"
SECRET_KEY = "a key for tests alone"
_NEW_TOKEN = """
import sys
from editor import cli, startup
cli.collect_garbage_seldom()
startup.setup_django()
from editor.accounts import models, services, tokens
workspace = services.default_workspace()
name, role, password = sys.argv[1:]
if not models.User.objects.filter(username=name).exists():
    services.create_user(workspace, name, password, role)
print(tokens.create_token(workspace.pk, name)[1])
"""


def _clean_environment():
    ours = re.compile(r"(FLOWYARD|OPENAI|DJANGO)_|(DATABASE|REDIS)_URL|PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if not ours.match(name)} | {"FLOWYARD_EMBEDDINGS": "off"}


@cache
def _migrated(mode):
    """An empty database to copy, since migrating is half of a server's first start."""
    folder = Path(tempfile.mkdtemp(prefix="flowyard-migrated-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    env = _clean_environment() | {"FLOWYARD_DATA": str(folder), "FLOWYARD_SECRET_KEY": SECRET_KEY}
    if mode == "distributed":
        env |= {"DATABASE_URL": shared_postgres().new_database(), "REDIS_URL": f"redis://127.0.0.1:{free_port()}"}
    subprocess.run([sys.executable, ROOT / "manage.py", "migrate", "--skip-checks", "-v0"], env=env, check=True)
    return env.get("DATABASE_URL") or folder / "flowyard.sqlite3"


class Cluster:
    def __init__(self, mode, folder, env=None, *, program=None, parts=None):
        """`parts` names the processes that `start` starts. A name such as `worker-2` is another worker."""
        self.mode = mode
        self.parts = (("serve",) if mode == "embedded" else ("web", "worker", "scheduler")) if parts is None else parts
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = program or [sys.executable, "-m", "editor.cli"]
        self.processes = {}
        self.redis = None
        self._ports = defaultdict(free_port, serve=self.port, web=self.port)
        self._clients = {}
        self.env = _clean_environment()
        self.env |= {"FLOWYARD_DATA": str(self.data), "FLOWYARD_PASSWORD": PASSWORD, "FLOWYARD_URL": self.url}
        self.env |= env or {}

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.mode == "distributed":
            self.redis = Redis()
            database = shared_postgres().new_database(like=_migrated("distributed"))
            self.env |= {"DATABASE_URL": database, "REDIS_URL": self.redis.url, "FLOWYARD_SECRET_KEY": SECRET_KEY}
        elif not self.data.exists():
            self.data.mkdir(mode=0o700)
            shutil.copy(_migrated("embedded"), self.data)
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        for client in self._clients.values():
            client.close()
        if self.redis:
            self.redis.stop()

    def start(self, *names):
        """Those named, or all that are not running."""
        starting = {name: len(self.log(name)) for name in names or self.parts if name not in self.processes}
        for name in starting:
            self.launch(name)
        for name, old in starting.items():
            wait_until(lambda name=name, old=old: self._is_ready(name, old), f"{name} to start")

    def launch(self, name, **env):
        """Without waiting for it to be ready."""
        part = name.partition("-")[0]
        command = [*self.program, part, *(["--port", str(self.port_of(name))] if part in ("serve", "web") else [])]
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                command, env=self.env | env, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )
        return self.processes[name]

    def port_of(self, name):
        return self._ports[name]

    def _is_ready(self, name, old):
        assert self.processes[name].poll() is None, f"{name} stopped:\n{self.log(name)}"
        return " is ready" in self.log(name)[old:]

    def kill(self, *names):
        """`kill -9` of those named, or of everything, children included."""
        for name in names or list(self.processes):
            process = self.processes.pop(name)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @property
    def worker(self):
        """The name of the process that drives runs."""
        return "serve" if self.mode == "embedded" else "worker"

    def log(self, name):
        path = self.folder / f"{name}.log"
        return path.read_text() if path.exists() else ""

    @property
    def setup_link(self):
        printed = self.log("serve" if self.mode == "embedded" else "web")
        return re.findall(rf"{re.escape(self.url)}/\S+", printed)[-1]

    def cli(self, *arguments, check=True, env=None):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env | (env or {}), cwd=self.folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def api(self, user="operator", role="admin"):
        """A client for `/api/v1` with that user's token. The user is made at first use, with `PASSWORD`."""
        if user not in self._clients:
            # One process, where `user create` and `token create` would be two.
            command = [sys.executable, "-c", _NEW_TOKEN, user, role, PASSWORD]
            token = subprocess.check_output(command, env=self.env, cwd=self.folder, text=True).strip()
            headers = {"Authorization": f"Bearer {token}"}
            self._clients[user] = httpx2.Client(
                base_url=f"{self.url}/api/v1", headers=headers, timeout=60, trust_env=False
            )
        return self._clients[user]
