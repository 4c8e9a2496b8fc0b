"""The compose file, read without Docker."""

import json
import os
import re
import secrets
import subprocess
import sys
from pathlib import Path

import yaml

from tests.support.services import free_port

ROOT = Path(__file__).parents[1]
COMPOSE = (ROOT / "docker-compose.yml").read_text()
VARIABLE = re.compile(r"\$\{(\w+)(?::([-?])([^}]*))?\}")
SECRETS = ("FLOWYARD_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
DOT_ENV = {name: secrets.token_hex(32) for name in SECRETS} | {"FLOWYARD_PUBLIC_URL": "https://flows.example.com"}
SERVICES = yaml.safe_load(VARIABLE.sub(lambda found: DOT_ENV.get(found[1], found[3]), COMPOSE))["services"]

VISITS = """
import json
from django.test import Client
def visit(path, **headers):
    page = Client().get(path, headers={"Host": "flows.example.com", **headers})
    return [page.status_code, page.get("Location"), page.get("Strict-Transport-Security")]
print(json.dumps([visit("/inbox"), visit("/inbox", **{"X-Forwarded-Proto": "https"}), visit("/api/v1/me")]))
"""


def manage(tmp_path, *arguments):
    variables = {name: str(value) for name, value in SERVICES["web"]["environment"].items()}
    variables |= {"PATH": os.environ["PATH"], "FLOWYARD_DATA": str(tmp_path)}
    # These commands open no connection. Should one ever try, it stays on this machine.
    for name in ("DATABASE_URL", "REDIS_URL"):
        variables[name] = re.sub(r"@[^/]+", f"@127.0.0.1:{free_port()}", variables[name])
    command = [sys.executable, ROOT / "manage.py", *arguments]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_secret_must_be_given_and_guards_its_service():
    required = {name for name, operator, _ in VARIABLE.findall(COMPOSE) if operator == "?"}
    optional = {name for name, operator, _ in VARIABLE.findall(COMPOSE) if operator != "?"}

    assert (required, optional) == (set(DOT_ENV), {"FLOWYARD_PORT", "FLOWYARD_PROXIES"})
    assert SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"] == DOT_ENV["POSTGRES_PASSWORD"]
    assert SERVICES["redis"]["command"][-2:] == ["--requirepass", DOT_ENV["REDIS_PASSWORD"]]
    assert [port for service in SERVICES.values() for port in service.get("ports", [])] == ["127.0.0.1:8000:8000"]


def test_djangos_deployment_check_is_clean(tmp_path):
    assert "no issues (1 silenced)" in manage(tmp_path, "check", "--deploy", "--fail-level=WARNING")


def test_pages_move_to_https_and_stay_there_while_programs_may_call_directly(tmp_path):
    plain, secure, program = json.loads(manage(tmp_path, "shell", "-v0", "-c", VISITS))

    assert plain == [301, "https://flows.example.com/inbox", None]
    assert secure == [302, "/accounts/login/?next=/inbox", "max-age=31536000; includeSubDomains"]
    assert program[0] == 401
