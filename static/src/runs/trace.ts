import { asMap, asText } from "../document/model";
import type { Frame, RunEvent, StepError, StepEvent } from "./events";
import type { RunStatus, StepStatus } from "./status";

export interface Step {
  id: number;
  node: string;
  /** One of an agent's own tool calls, and so not a visit of the node. */
  isCall: boolean;
  status: StepStatus;
  input: unknown;
  output?: unknown;
  error?: StepError;
  route?: string | null;
  pinned?: boolean;
  /** What the model has written so far. */
  stream: string;
  modelCalls: { model: string; tokens: number }[];
  startedAt: string;
  endedAt?: string;
}

interface NodeTrace {
  steps: Step[];
  unfinished: Set<Step>;
  latestVisit: Step;
  visits: number;
  routesTaken: Set<string>;
}

const NO_STEPS: Step[] = [];

/**
 * A run folded from its events. It changes in place, so that an event costs the same however long the run is;
 * components select plain values from it.
 */
export class Trace {
  seq = 0;
  status: RunStatus | undefined;
  stopping = false;
  input: unknown;
  result: { outcome: string; output: unknown } | undefined;
  error: StepError | undefined;
  readonly steps: Step[] = [];
  private readonly byId = new Map<number, Step>();
  private readonly nodes = new Map<string, NodeTrace>();
  /** A child workflow's node ids are its own, and may be the same as ours. */
  private readonly childScopes = new Set<number>();

  constructor(status?: RunStatus) {
    this.status = status;
  }

  stepsOf = (node: string) => this.nodes.get(node)?.steps ?? NO_STEPS;
  visitsOf = (node: string) => this.nodes.get(node)?.visits ?? 0;
  streamOf = (node: string) => this.nodes.get(node)?.latestVisit.stream;
  took = (node: string, route: string) => this.nodes.get(node)?.routesTaken.has(route) ?? false;

  statusOf(id: string): StepStatus | undefined {
    const node = this.nodes.get(id);
    if (!node?.unfinished.size) return node?.latestVisit.status;
    const statuses = Array.from(node.unfinished, (step) => this.statusOfStep(step));
    return (["asking", "running"] as const).find((status) => statuses.includes(status)) ?? "waiting";
  }

  /** A container has no event of its own when its body waits. */
  statusOfStep = (step: Step) => (step.status === "running" && this.status === "waiting" ? "waiting" : step.status);

  take({ events = [], tokens }: Frame): void {
    for (const event of events) {
      if (event.seq <= this.seq) continue;
      this.seq = event.seq;
      if ("step" in event) this.stepEvent(event);
      else this.runEvent(event);
    }
    const writer = tokens && this.byId.get(tokens.step);
    if (writer) writer.stream += tokens.text;
  }

  private runEvent(event: RunEvent): void {
    if (event.type === "run.started") this.input = event.input;
    if (event.type === "run.completed") this.result = event;
    if (event.type === "run.failed") this.error = event.error;
    if (event.type === "run.stopping") this.stopping = true;
    this.status = RUN_STATUS_AFTER[event.type] ?? this.status;
  }

  private stepEvent(event: StepEvent): void {
    if (this.status === "waiting") this.status = "running";
    const step = this.byId.get(event.step);
    if (event.type === "scope.opened" && (event.workflow || !step)) this.childScopes.add(event.scope);
    else if (event.type === "step.started" && !this.childScopes.has(event.scope)) this.start(event);
    else if (step) this.change(step, changeFor(event, step));
  }

  private start({ step: id, node, at, input, parent }: StepEvent & { type: "step.started" }): void {
    const step: Step = {
      id,
      node,
      isCall: !!parent,
      status: "running",
      input,
      stream: "",
      modelCalls: [],
      startedAt: at,
    };
    const trace: NodeTrace = this.nodes.get(node) ?? {
      steps: [],
      unfinished: new Set(),
      latestVisit: step,
      visits: 0,
      routesTaken: new Set(),
    };
    this.nodes.set(node, trace);
    this.byId.set(id, step);
    this.steps.push(step);
    trace.steps.push(step);
    trace.unfinished.add(step);
    if (!step.isCall) Object.assign(trace, { latestVisit: step, visits: trace.visits + 1 });
  }

  private change(step: Step, change: Partial<Step>): void {
    // The request of a write in doubt, or a notice, can be answered after its step has ended.
    if (step.endedAt) return;
    Object.assign(step, change);
    const trace = this.nodes.get(step.node);
    if (change.endedAt) trace?.unfinished.delete(step);
    if (change.route && !step.isCall) trace?.routesTaken.add(change.route);
  }
}

const RUN_STATUS_AFTER: Partial<Record<RunEvent["type"], RunStatus>> = {
  "run.started": "running",
  "run.resumed": "running",
  "run.waiting": "waiting",
  "run.completed": "completed",
  "run.failed": "failed",
  "run.cancelled": "cancelled",
};

function changeFor(event: StepEvent, step: Step): Partial<Step> {
  const endedAt = event.at;
  switch (event.type) {
    case "step.finished":
      return {
        status: "done",
        endedAt,
        route: event.route,
        output: event.output,
        pinned: event.pinned,
        error: undefined,
      };
    case "step.failed":
      return { status: "failed", endedAt, route: event.route, error: event.error };
    case "step.cancelled":
      return { status: "cancelled", endedAt };
    case "step.retrying":
      return { status: "waiting", error: event.error };
    case "request.opened":
      return event.request.kind === "notice" ? {} : { status: "asking" };
    case "timer.set":
    case "signal.awaited":
      return { status: "waiting" };
    case "call.started":
      return { status: "running", stream: "" };
    case "call.finished": {
      if (!event.usage) return {};
      // After a retry or a fallback, the text that was streamed may not be the reply's.
      const { message, model } = asMap(event.result);
      const call = { model: asText(model), tokens: event.usage.inputTokens + event.usage.outputTokens };
      return { stream: asText(asMap(message).content), modelCalls: [...step.modelCalls, call] };
    }
    case "request.answered":
    case "request.closed":
    case "scope.opened":
      return { status: "running" };
    default:
      return {};
  }
}
