// The journal's events, as far as the canvas reads them. Other types come too, and are passed over.

export interface StepError {
  code: string;
  message: string;
}

type StepFacts =
  | { type: "step.started"; scope: number; input: unknown; parent?: number }
  | { type: "step.finished"; route: string | null; output: unknown; pinned?: true }
  | { type: "step.failed"; error: StepError; route?: "error" }
  | { type: "step.retrying"; error: StepError }
  | { type: "call.finished"; result: unknown; usage?: { inputTokens: number; outputTokens: number } }
  | { type: "scope.opened"; scope: number; workflow?: string }
  | { type: "request.opened"; request: { kind: string } }
  | { type: "step.cancelled" | "timer.set" | "signal.awaited" }
  | { type: "call.started" | "request.answered" | "request.closed" };

type RunFacts =
  | { type: "run.started"; input: unknown }
  | { type: "run.completed"; outcome: string; output: unknown }
  | { type: "run.failed"; error: StepError }
  | { type: "run.resumed" | "run.waiting" | "run.stopping" | "run.cancelled" };

export type StepEvent = { seq: number; at: string; node: string; step: number } & StepFacts;
export type RunEvent = { seq: number; at: string; node: null } & RunFacts;

export interface Frame {
  events?: (StepEvent | RunEvent)[];
  tokens?: { step: number; text: string };
}
