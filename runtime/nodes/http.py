from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.engine.jobs import HttpJob
from runtime.engine.writes import OnUnknown, confirm_request, settle_call
from runtime.errors import StepError
from runtime.language.hosts import is_granted
from runtime.language.shapes import ANY, MAP, NUMBER, record
from runtime.language.values import as_text
from runtime.nodes.base import Finished, Node
from runtime.ports import HttpRequest

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Http(Node):
    """Call a web address on a permitted host. The output is `{status, headers, body}`; other than 2xx fails."""

    type: Literal["http"]
    auth: str | None = Field(None, description="The name of a stored credential.")
    on_unknown: OnUnknown | None = Field(None, description="What to do with a write in doubt. By default ask.")

    title = "HTTP request"
    family = "effect"
    applies_timeout_itself = True
    input_shape = {
        "type": "object",
        "required": ["url"],
        "additionalProperties": False,
        "properties": {
            "method": {"type": "string", "pattern": "^[A-Za-z]+$"},
            "url": {"type": "string"},
            "query": {"type": ["object", "null"]},
            "headers": {"type": ["object", "null"]},
            "body": {},
        },
    }

    def check(self, probe: "Probe") -> None:
        probe.request(probe.input.at("url"), "input", "url")
        methods = ["GET"] if probe.input.lacks("method") else probe.input.at("method").texts
        probe.sends_write = not methods or any(method.upper() not in ("GET", "HEAD") for method in methods)
        probe.output = record({"status": NUMBER, "headers": MAP, "body": ANY})

    def run(self, step: "StepContext") -> Finished:
        confirm_request(step, lambda: self._job(step))
        return Finished(settle_call(step, lambda: self._job(step), self.on_unknown)["output"])

    def _job(self, step: "StepContext") -> HttpJob:
        wanted, hosts = step.input, tuple(step.program.workflow.permissions.hosts)
        if not is_granted(wanted["url"], hosts):
            raise StepError(
                "host-not-permitted",
                f'"{wanted["url"]}" is not an http or https address on a permitted host. '
                "Add its host to permissions.hosts.",
            )
        method = wanted.get("method", "GET").upper()
        request = HttpRequest(
            method=method,
            url=wanted["url"],
            hosts=hosts,
            query=wanted.get("query") or {},
            headers={name: as_text(value) for name, value in (wanted.get("headers") or {}).items()},
            body=wanted.get("body"),
            auth=self.auth,
            idempotency_key=None if method in ("GET", "HEAD") else step.idempotency_key,
        )
        return HttpJob(request)
