// A run's journal, read as a conversation.

import { asMap, asText } from "../document/model";
import { MESSAGE, type ChatKind } from "./kind";
import type { Message } from "./MessageList";

interface JournalEvent {
  seq: number;
  type: string;
  node: string | null;
  step?: number;
  scope?: number;
  name?: string;
  input?: unknown;
  payload?: unknown;
  output?: unknown;
  outcome?: string;
  route?: string | null;
  error?: { message: string };
}

export interface ChatFrame {
  events?: JournalEvent[];
  tokens?: { step: number; node: string; text: string };
}

export class Transcript {
  seq = 0;
  hasEnded = false;
  readonly messages: Message[] = [];
  /** The node that started last. */
  node: string | undefined;
  /** What a model is writing, or wrote last, on the way to the next reply. */
  stream: ChatFrame["tokens"];
  private unanswered = 0;
  /** The step that takes the messages, the body that it has opened for one, and the steps of that body. */
  private listener: number | undefined;
  private body: { scope?: number; steps: Set<unknown>; output?: unknown } = { steps: new Set() };
  private readonly streams = new Map<unknown, string>();

  constructor(
    readonly run: string,
    readonly kind: ChatKind,
  ) {}

  get isReplying(): boolean {
    return !this.hasEnded && (this.kind === "turns" || this.unanswered > 0);
  }

  take({ events = [], tokens }: ChatFrame): void {
    for (const event of events) {
      if (event.seq <= this.seq) continue;
      this.seq = event.seq;
      this.followRun(event);
      if (this.kind === "signals") this.followSignals(event);
    }
    // Text can come late, after the reply that it led to.
    if (!tokens || !this.streams.has(tokens.step)) return;
    this.stream = { ...tokens, text: `${this.streams.get(tokens.step) ?? ""}${tokens.text}` };
    this.streams.set(tokens.step, this.stream.text);
  }

  private followRun({ type, node, step, input, output, outcome, error }: JournalEvent): void {
    const isTurn = this.kind === "turns";
    if (type === "run.started" && isTurn) this.say("user", asText(asMap(input)[MESSAGE]));
    if (type === "step.started") this.node = node ?? undefined;
    if (type === "call.started") this.streams.set(step, "");
    if (type === "run.completed" && isTurn) this.reply(output);
    if (type === "run.completed" && !isTurn) this.say("note", `The conversation has ended: ${outcome ?? "ok"}.`);
    if (type === "run.failed") this.say("error", error?.message ?? "The run failed.");
    if (type === "run.cancelled") this.say("note", "Stopped.");
    this.hasEnded = ["run.completed", "run.failed", "run.cancelled"].includes(type);
  }

  private followSignals({ type, step, scope, name, payload, output, outcome, route, error }: JournalEvent): void {
    if (type === "signal.received" && name === MESSAGE) {
      this.unanswered++;
      this.say("user", asText(asMap(payload).text));
    }
    if (type === "signal.consumed" && name === MESSAGE) this.listener ??= step;
    if (type === "scope.opened" && step === this.listener) this.body = { scope, steps: new Set() };
    if (type === "step.started" && scope === this.body.scope) this.body.steps.add(step);
    if (type === "step.finished" && outcome && this.body.steps.has(step)) this.body.output = output;
    if (type === "scope.closed" && scope === this.body.scope && outcome) {
      this.unanswered--;
      this.reply(this.body.output);
    }
    if (["step.finished", "step.failed"].includes(type) && step === this.listener) {
      [this.listener, this.unanswered] = [undefined, 0];
      if (error && route) this.say("error", error.message);
    }
  }

  private reply(output: unknown): void {
    const reply = asMap(output).reply ?? output;
    if (reply == null) this.say("note", "No reply. It comes from the input of an End node.");
    else
      this.say("assistant", typeof reply === "string" ? reply : "```json\n" + JSON.stringify(reply, null, 2) + "\n```");
    this.stream = this.node = undefined;
    this.streams.clear();
  }

  private say(role: Message["role"], text: string): void {
    this.messages.push({ id: `${this.run}:${this.messages.length}`, role, text });
  }
}
