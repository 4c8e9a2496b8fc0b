import type { EventOf, Frame, JournalEvent, RunEvent, StepError, StepEvent } from "./events";
import type { RunStatus, StepStatus } from "./status";
import { addUsage, changeFor, closing, newScope, newStep, outwards, revive, ROOT, scopeWithin } from "./steps";
import type { Scope, Step } from "./steps";

interface NodeTrace {
  steps: Step[];
  unfinished: Set<Step>;
  latestVisit: Step;
  visits: number;
  routesTaken: Set<string>;
}

const NO_STEPS: Step[] = [];

const RUN_STATUS_AFTER: Partial<Record<RunEvent["type"], RunStatus>> = {
  "run.started": "running",
  "run.resumed": "running",
  "run.waiting": "waiting",
  "run.completed": "completed",
  "run.failed": "failed",
  "run.cancelled": "cancelled",
};

/**
 * A run folded from its events. It changes in place, so that an event costs the same however long the run is;
 * components select plain values from it.
 */
export class Trace {
  seq = 0;
  stopping = false;
  input: unknown;
  result: { outcome: string; output: unknown } | undefined;
  error: StepError | undefined;
  forked: RunEvent | undefined;
  readonly events: JournalEvent[] = [];
  /** Those on the canvas, in order. */
  readonly steps: Step[] = [];
  readonly everyStep = new Map<number, Step>();
  readonly scopes = new Map<number, Scope>();
  private readonly nodes = new Map<string, NodeTrace>();

  /** `isOnCanvas` picks the scopes whose steps count for the nodes. By default those of the run's own workflow. */
  constructor(
    public status?: RunStatus,
    readonly isOnCanvas = (scope: Scope) => scope.frame === ROOT,
  ) {}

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
  statusOfStep = ({ status }: Step | Scope) => (status === "running" && this.status === "waiting" ? "waiting" : status);

  take({ events = [], tokens }: Frame): void {
    for (const event of events) {
      if (event.seq <= this.seq) continue;
      this.seq = event.seq;
      this.events.push(event);
      if ("step" in event) this.stepEvent(event);
      else this.runEvent(event);
    }
    const writer = tokens && this.everyStep.get(tokens.step);
    if (writer) writer.stream += tokens.text;
  }

  private runEvent(event: RunEvent): void {
    if (event.type === "run.started") this.scopes.set(ROOT, newScope(ROOT, event.at, (this.input = event.input)));
    if (event.type === "run.completed") this.result = event;
    if (event.type === "run.failed") this.error = event.error;
    if (event.type === "run.stopping") this.stopping = true;
    if (event.type === "run.forked") this.fork(event);
    this.status = RUN_STATUS_AFTER[event.type] ?? this.status;
  }

  /** What came before has the original's times. Whatever had not ended begins anew. */
  private fork(event: RunEvent): void {
    this.forked = event;
    for (const part of [...this.everyStep.values(), ...this.scopes.values()]) {
      if (part.endedAt) part.inherited = true;
      else part.startedAt = event.at;
    }
  }

  private stepEvent(event: StepEvent): void {
    if (this.status === "waiting") this.status = "running";
    if (event.type === "step.started") this.start(event);
    else this.goOn(event);
  }

  private goOn(event: StepEvent): void {
    const step = this.everyStep.get(event.step) as Step;
    if (event.type === "scope.opened") {
      const scope = scopeWithin(step, event);
      this.scopes.set(scope.id, scope);
      step.scopes.push(scope);
    } else if (event.type === "scope.closed") Object.assign(this.scopes.get(event.scope) as Scope, closing(event));
    else step.events.push(event);
    // The request of a write in doubt, or a notice, can be answered after its step has ended.
    if (step.endedAt && (event.type === "request.answered" || event.type === "request.closed")) return;
    this.change(step, event);
  }

  private start(event: EventOf<"step.started">): void {
    const scope = this.scopes.get(event.scope) as Scope;
    const step = newStep(event, scope, this.everyStep.get(event.parent ?? 0));
    this.everyStep.set(step.id, step);
    (step.agent?.calls ?? scope.steps).push(step);
    if (!this.isOnCanvas(scope)) return;
    let node = this.nodes.get(step.node);
    node ??= { steps: [], unfinished: new Set(), latestVisit: step, visits: 0, routesTaken: new Set() };
    this.nodes.set(step.node, node);
    this.steps.push(step);
    node.steps.push(step);
    node.unfinished.add(step);
    if (step.isCall) return;
    node.latestVisit = step;
    node.visits += 1;
  }

  private change(step: Step, event: StepEvent): void {
    if (step.endedAt) revive(step);
    Object.assign(step, changeFor(event));
    if ("usage" in event && event.usage && !event.inherited) {
      for (const each of outwards(step)) each.usage = addUsage(each.usage, event.usage);
    }
    const node = this.isOnCanvas(step.scope) ? this.nodes.get(step.node) : undefined;
    if (step.endedAt) node?.unfinished.delete(step);
    else node?.unfinished.add(step);
    if (step.route && !step.isCall) node?.routesTaken.add(step.route);
  }
}
