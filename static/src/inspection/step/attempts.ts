// A step's own events, grouped for reading: attempts, and within each the calls and waits.

import type { EventOf, StepError, StepEvent } from "../../runs/events";
import type { Step } from "../../runs/steps";

interface Stretch {
  startedAt: string;
  endedAt?: string;
}

export interface Doing extends Stretch {
  opened: EventOf<"call.started" | "request.opened" | "timer.set" | "signal.awaited">;
  closed?: StepEvent;
  isWait: boolean;
}

export interface Attempt extends Stretch {
  doings: Doing[];
  error?: StepError;
}

const CLOSES_A_DOING = /^(call\.(finished|failed|dropped)|request\.(answered|closed)|signal\.consumed)$/;
const ENDS_AN_ATTEMPT = /^step\.(retrying|finished|failed|cancelled)$/;

const opensADoing = (event: StepEvent): event is StepEvent & Doing["opened"] =>
  /^(call\.started|request\.opened|timer\.set|signal\.awaited)$/.test(event.type);

export function attemptsOf({ events, startedAt }: Step): Attempt[] {
  let attempt: Attempt = { startedAt, doings: [] };
  const attempts = [attempt];
  for (const event of events) {
    const doing = attempt.doings.at(-1);
    if (CLOSES_A_DOING.test(event.type) && doing && !doing.closed) {
      Object.assign(doing, { closed: event, endedAt: event.at });
      continue;
    }
    if (attempt.endedAt) attempts.push((attempt = { startedAt: event.at, doings: [] }));
    // Nothing records that a timer is over, or that a worker died in a call, but the step going on.
    if (doing) doing.endedAt ??= event.at;
    if (opensADoing(event)) {
      attempt.doings.push({ opened: event, startedAt: event.at, isWait: event.type !== "call.started" });
    } else if (ENDS_AN_ATTEMPT.test(event.type)) {
      Object.assign(attempt, { endedAt: event.at, error: "error" in event ? event.error : undefined });
    }
  }
  return attempts;
}

export const modelCallsOf = (step: Step) =>
  attemptsOf(step)
    .flatMap(({ doings }) => doings)
    .filter(({ opened }) => opened.type === "call.started" && opened.kind === "model");
