"""A span for each run and step, made from its events. Spans hold names, codes and counts, and none of a run's data.

Ids derive from the run's id and the step's, so workers that take turns at a run add to one trace.
"""

import hashlib
from dataclasses import dataclass, field
from importlib.metadata import version

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.sdk.trace.sampling import Decision

from runtime.engine.engine import Engine
from runtime.engine.state import ENDINGS, ROOT, STEP_ENDINGS, Event
from runtime.language.data import JsonObject
from runtime.times import epoch

_CALL_FACTS = {"tool": "gen_ai.tool.name", "role": "flowyard.model.role", "method": "http.request.method"}
_TOKENS = {"inputTokens": "gen_ai.usage.input_tokens", "outputTokens": "gen_ai.usage.output_tokens"}


def _id(bits: int, *parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[: bits // 8])


class _ChosenIds(IdGenerator):
    """The SDK takes ids from nowhere else. Spans are made on one thread."""

    trace_id = span_id = 0

    def generate_trace_id(self) -> int:
        return self.trace_id

    def generate_span_id(self) -> int:
        return self.span_id


@dataclass(slots=True)
class OpenSpan:
    name: str
    id: int
    parent: int | None
    began: str
    attributes: JsonObject = field(default_factory=dict)


class Exporter:
    def __init__(self) -> None:
        ours = Resource.create({"service.name": "flowyard", "service.version": version("flowyard")})
        self._ids = _ChosenIds()
        # Not the global provider, through which libraries would send spans of their own, with prompts in them.
        self._provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()), id_generator=self._ids)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("flowyard")

    def trace_of(self, engine: Engine) -> "RunTrace | None":
        sampling = self._provider.sampler.should_sample(Context(), _id(128, engine.setup.run_id), "run")
        return RunTrace(self, engine) if sampling.decision is Decision.RECORD_AND_SAMPLE else None

    def send(self, run_id: str, opened: OpenSpan, ending: Event) -> None:
        self._ids.trace_id, self._ids.span_id = _id(128, run_id), _id(64, run_id, opened.id)
        context, code = Context(), (ending.get("error") or {}).get("code")
        if opened.parent:
            sampled = trace.TraceFlags(trace.TraceFlags.SAMPLED)
            parent = trace.SpanContext(self._ids.trace_id, _id(64, run_id, opened.parent), False, sampled)
            context = trace.set_span_in_context(trace.NonRecordingSpan(parent), context)
        facts = {"flowyard.run.id": run_id, "flowyard.status": ending["type"].partition(".")[2], "error.type": code}
        facts |= {"flowyard.route": ending.get("route"), "flowyard.outcome": ending.get("outcome"), **opened.attributes}
        attributes = {name: value for name, value in facts.items() if value is not None}
        span = self._tracer.start_span(opened.name, context, attributes=attributes, start_time=_nanos(opened.began))
        if code:
            span.set_status(trace.StatusCode.ERROR, code)
        span.end(_nanos(ending["at"]))

    def shut_down(self) -> None:
        self._provider.shutdown()


def _nanos(at: str) -> int:
    return round(epoch(at) * 1000) * 1_000_000


class RunTrace:
    """Made before the engine moves, so that it knows the steps that earlier owners left open."""

    def __init__(self, exporter: Exporter, engine: Engine) -> None:
        self._exporter, self._engine = exporter, engine
        self._scopes: dict[int, tuple[str | None, int]] = {ROOT: (None, ROOT)}
        """Each one's workflow, and the span that its steps belong to."""
        self._scopes |= {scope.id: (scope.workflow, scope.parent or ROOT) for scope in engine.state.scopes.values()}
        self._steps: dict[int, OpenSpan] = {}
        self._workflows: dict[int, str | None] = {}
        for step in engine.state.steps.values():
            self._open(step.id, step.node, step.scope, step.parent, step.began)

    def follow(self, events: list[Event]) -> None:
        for event in events:
            if event["type"] == "step.started":
                self._open(event["seq"], event["node"], event["scope"], event.get("parent"), event["at"])
            elif event["type"] in ENDINGS:
                self._end_run(event)
            elif step := event.get("step"):
                if step not in self._steps:  # A retry further out has brought back a step that had ended.
                    self._steps[step] = OpenSpan(event["node"], event["seq"], ROOT, event["at"])
                self._follow_step(self._steps[step], event)

    def _open(self, step: int, node: str, scope: int, agent: int | None, at: str) -> None:
        workflow, parent = self._scopes.get(scope, self._scopes[ROOT])
        program = self._engine.plan.programs[workflow]
        kind = "tool-call" if agent else getattr(program.nodes.get(node), "type", None)
        attributes = {"flowyard.workflow": program.workflow.name, "flowyard.node.type": kind, "flowyard.step": step}
        self._steps[step] = OpenSpan(node, step, agent or parent, at, attributes)
        self._workflows[step] = workflow

    def _follow_step(self, span: OpenSpan, event: Event) -> None:
        kind, attributes = event["type"], span.attributes
        if kind in STEP_ENDINGS:
            self._workflows.pop(event["step"], None)
            self._exporter.send(self._engine.setup.run_id, self._steps.pop(event["step"]), event)
        elif kind == "scope.opened":
            self._scopes[event["seq"]] = event.get("workflow", self._workflows.get(event["step"])), span.id
        elif kind == "scope.closed":
            self._scopes.pop(event["scope"], None)
        elif kind == "step.resumed":
            attributes["flowyard.attempt"] = event["attempt"]
        elif kind == "call.started":
            attributes |= {name: event[key] for key, name in _CALL_FACTS.items() if key in event}
        elif usage := event.get("usage"):
            attributes |= {name: attributes.get(name, 0) + usage.get(key, 0) for key, name in _TOKENS.items()}

    def _end_run(self, event: Event) -> None:
        engine, name = self._engine, self._engine.plan.root.workflow.name
        span = OpenSpan(name, ROOT, None, engine.state.started_at, {"flowyard.workflow": name})
        self._exporter.send(engine.setup.run_id, span, event)
