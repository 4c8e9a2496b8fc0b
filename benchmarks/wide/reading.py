"""What is timed: every GET of the API that the installation can answer, every page, and the commands that read."""

import re
from collections.abc import Iterator

from benchmarks.wide.installation import Specimens

_REQUIRED = {"at": "3", "before": "1", "q": "refund", "cron": "0 9 * * *"}
_FURTHER = (
    *("/runs?status=failed", "/runs?status=running", "/runs?q=parcel", "/runs?q=order-1-", "/runs?outcome=lost"),
    *("/inbox?view=mine", "/inbox?view=mine&q=nowhere", "/workflows?q=refund", "/tools?q=replace noun"),
)


def api_reads(description: dict, of: Specimens) -> Iterator[tuple[str, str]]:
    """Each as its name and its address."""
    for template, operations in description["paths"].items():
        if "get" not in operations:
            continue
        name = template.removeprefix("/api/v1")
        required = [
            each["name"] for each in operations["get"]["parameters"] if each["in"] == "query" and each["required"]
        ]
        query = "&".join(f"{key}={_REQUIRED[key]}" for key in required)
        named = {"tools": of.tool, "toolsets": "shop"}.get(name.split("/")[1], of.workflow)
        known = {"name": named, "number": "1", "node": "n5", "request_id": of.request, "run_id": of.long_run}
        if set(re.findall(r"{(\w+)}", name)) <= known.keys():
            yield name, f"{name.format(**known)}?{query}"
    yield from zip(_FURTHER, _FURTHER, strict=True)
    yield "/deployments/{name}/dashboard?span=month", f"/deployments/{of.workflow}/dashboard?span=month"
    for part in ("", "/events", "/state"):
        yield f"/runs/{{run_id}}{part}, with the big value", f"/runs/{of.heavy_run}{part}"


def pages(of: Specimens) -> dict[str, str]:
    plain = ("/", "/deployments", "/runs", "/inbox", "/tokens", "/agents", "/workspace", "/operations", "/admin/")
    return {path: path for path in plain} | {
        "the canvas": f"/workflows/{of.workflow}",
        "versions": f"/workflows/{of.workflow}/versions",
        "tests": f"/workflows/{of.workflow}/tests",
        "a deployment": f"/deployments/{of.workflow}",
        "its triggers": f"/deployments/{of.workflow}/triggers",
        "its dashboard": f"/deployments/{of.workflow}/dashboard",
        "a request": f"/inbox/{of.request}",
        "the long run": f"/runs/{of.long_run}",
        "the run with the big value": f"/runs/{of.heavy_run}",
        "/admin/connections/toolset/": "/admin/connections/toolset/",
    }


def commands(of: Specimens, example: str) -> dict[str, list[str]]:
    plain = (
        "--help",
        "status",
        "workflows list",
        "deployments list",
        "runs list",
        "inbox",
        "tools list",
        "search refund",
    )
    return {command: command.split() for command in plain} | {
        "check": ["check", example],
        "runs start": ["runs", "start", of.workflow, "--input", "{}"],
        "runs inspect, with the big value": ["runs", "inspect", of.heavy_run],
        "runs trace, of the long run": ["runs", "trace", of.long_run],
    }
