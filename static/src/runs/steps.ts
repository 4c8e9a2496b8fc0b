// The steps and scopes of a run, and what each event does to one.

import { asMap, asText } from "../document/model";
import type { EventOf, StepError, StepEvent, Usage } from "./events";
import type { StepStatus } from "./status";

interface Part {
  /** The seq of the event that began it. */
  id: number;
  status: StepStatus;
  input: unknown;
  error?: StepError;
  startedAt: string;
  endedAt?: string;
  /** It had ended in the run that this one was forked from. */
  inherited?: boolean;
}

/** The run itself, a map's item, a loop's pass, the handling of one signal, or a child workflow. */
export interface Scope extends Part {
  kind: "run" | "item" | "pass" | "event" | "child";
  owner?: Step;
  index: number;
  /** The id of the run's or the child's own scope. A child's node ids may be the same as ours. */
  frame: number;
  workflow?: string;
  steps: Step[];
}

export interface Step extends Part {
  node: string;
  scope: Scope;
  /** One of an agent's own tool calls, and so not a visit of the node. */
  isCall: boolean;
  agent?: Step;
  calls: Step[];
  scopes: Scope[];
  /** Its own, without those that open and close its scopes. */
  events: StepEvent[];
  output?: unknown;
  route?: string | null;
  pinned?: boolean;
  edited?: boolean;
  /** What the model has written so far. */
  stream: string;
  /** With that of everything within it. */
  usage?: Usage;
}

export const ROOT = 1;

export function newScope(id: number, startedAt: string, input: unknown): Scope {
  return { id, kind: "run", index: 0, frame: id, status: "running", input, startedAt, steps: [] };
}

export function scopeWithin(owner: Step, { scope: id, at, workflow, input, locals }: EventOf<"scope.opened">): Scope {
  const scope = Object.assign(newScope(id, at, input), { owner, index: owner.scopes.length });
  if (!locals) return Object.assign(scope, { kind: "child" as const, workflow });
  const kind = "item" in locals ? "item" : "carry" in locals ? "pass" : "event";
  const { frame, workflow: within } = owner.scope;
  return Object.assign(scope, { kind, frame, workflow: within, input: locals[kind === "pass" ? "carry" : kind] });
}

export function newStep(event: EventOf<"step.started">, scope: Scope, agent: Step | undefined): Step {
  const { step: id, node, at: startedAt, input } = event;
  const isCall = agent !== undefined;
  return {
    id,
    node,
    scope,
    agent,
    isCall,
    status: "running",
    input,
    startedAt,
    stream: "",
    calls: [],
    scopes: [],
    events: [event],
  };
}

/** The step, then each one that it is part of. */
export function* outwards(step: Step | undefined): Generator<Step> {
  for (let each = step; each; each = each.agent ?? each.scope.owner) yield each;
}

export const addUsage = (total: Usage | undefined, more: Usage): Usage => ({
  inputTokens: (total?.inputTokens ?? 0) + more.inputTokens,
  outputTokens: (total?.outputTokens ?? 0) + more.outputTokens,
  usd: (total?.usd ?? 0) + more.usd,
});

export function changeFor(event: StepEvent): Partial<Step> | undefined {
  const endedAt = event.at;
  switch (event.type) {
    case "step.finished": {
      const { route, output, pinned, edited } = event;
      return { status: "done", endedAt, route, output, pinned, edited, error: undefined };
    }
    case "step.failed":
      return { status: "failed", endedAt, route: event.route, error: event.error };
    case "step.cancelled":
      return { status: "cancelled", endedAt };
    case "step.retrying":
      return { status: "waiting", error: event.error };
    case "request.opened":
      return event.request.kind === "notice" ? undefined : { status: "asking" };
    case "timer.set":
    case "signal.awaited":
      return { status: "waiting" };
    case "call.started":
      return { status: "running", stream: "" };
    case "call.finished":
      // After a retry or a fallback, the text that was streamed may not be the reply's.
      return event.usage && { stream: asText(asMap(asMap(event.result).message).content) };
    case "step.resumed":
    case "request.answered":
    case "request.closed":
    case "scope.opened":
      return { status: "running" };
    default:
      return undefined;
  }
}

export function closing({ at, outcome, error }: EventOf<"scope.closed">): Partial<Scope> {
  return { endedAt: at, error, status: error ? "failed" : outcome === undefined ? "cancelled" : "done" };
}

/** Retrying a container takes up the steps that had failed or were cancelled within it, under their old ids. */
export function revive(step: Step): void {
  const again = { status: "running", endedAt: undefined, error: undefined, inherited: undefined };
  for (const each of outwards(step)) {
    if (each.endedAt) Object.assign(each, again);
    if (each.scope.endedAt) Object.assign(each.scope, again);
  }
}
