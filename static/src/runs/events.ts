// The journal's events, as far as the browser reads them. Other types come too, and are passed over.

import type { JsonMap } from "../document/model";

export interface StepError {
  code: string;
  message: string;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  usd: number;
}

/** What a fork inherited was paid for by its original. */
interface Spent {
  usage?: Usage;
  inherited?: true;
}

type StepFacts =
  | { type: "step.started"; scope: number; input: unknown; parent?: number }
  | { type: "step.finished"; route: string | null; output: unknown; writes?: JsonMap; pinned?: true; edited?: true }
  | { type: "step.failed"; error: StepError; route?: "error" }
  | { type: "step.retrying"; error: StepError }
  | { type: "call.started"; kind: string; tool?: string; arguments?: unknown; method?: string; url?: string }
  | ({ type: "call.finished"; result: unknown } & Spent)
  | ({ type: "call.failed"; error: StepError; inDoubt?: true } & Spent)
  | { type: "scope.opened"; scope: number; workflow?: string; input?: unknown; locals?: JsonMap }
  | { type: "scope.closed"; scope: number; outcome?: string; error?: StepError }
  | { type: "request.opened"; request: { kind: string; title?: string } }
  | { type: "request.answered"; answer: JsonMap }
  | { type: "request.closed"; reason: string }
  | { type: "timer.set"; due: string }
  | { type: "signal.awaited" | "signal.consumed"; name: string }
  | { type: "step.cancelled" | "step.resumed" | "call.dropped" | "items.merged" };

type RunFacts =
  | { type: "run.started"; input: unknown; trigger: string }
  | { type: "run.completed"; outcome: string; output: unknown }
  | { type: "run.failed"; error: StepError }
  | { type: "run.moved"; version: number; from: number; by: string }
  | { type: "run.resumed" | "run.waiting" | "run.stopping" | "run.cancelled" | "run.forked" };

export type StepEvent = { seq: number; at: string; node: string; step: number } & StepFacts;
export type RunEvent = { seq: number; at: string; node: null } & RunFacts;
export type JournalEvent = StepEvent | RunEvent;
export type EventOf<Type extends JournalEvent["type"]> = JournalEvent & { type: Type };

export interface Frame {
  events?: JournalEvent[];
  tokens?: { step: number; text: string };
}
