// The moments at which the slider stops, and what happened at each.

import type { JournalEvent } from "../runs/events";
import { dotted } from "../runs/figures";
import type { Trace } from "../runs/trace";
import { scopesAround } from "./lens";
import type { Family } from "./names";

const HAPPENINGS: Partial<Record<JournalEvent["type"], string>> = {
  "run.started": "started",
  "run.forked": "was forked",
  "run.moved": "was moved to a newer version",
  "run.waiting": "waits",
  "run.completed": "completed",
  "run.failed": "failed",
  "run.cancelled": "was cancelled",
  "step.started": "started",
  "step.finished": "finished",
  "step.failed": "failed",
  "step.cancelled": "was cancelled",
  "step.retrying": "failed, and will try again",
  "request.opened": "asked a person",
  "items.merged": "merged its items' writes",
};

/** Their seqs. The last is always the latest event's. */
export function stopsOf(events: JournalEvent[]): number[] {
  const isStop = ({ type, seq }: JournalEvent) => type in HAPPENINGS || seq === events.length;
  return events.filter(isStop).map(({ seq }) => seq);
}

export function stepAt(whole: Trace, seq: number) {
  const event = whole.events[seq - 1];
  return event && "step" in event ? whole.everyStep.get(event.step) : undefined;
}

export function describeMoment(whole: Trace, family: Family, seq: number): string {
  const [event, step] = [whole.events[seq - 1], stepAt(whole, seq)];
  if (!event) return "The run is queued";
  const happened = `${step ? family.nameOf(step) : "The run"} ${HAPPENINGS[event.type] ?? "is running"}`;
  return dotted(...scopesAround(step).map((scope) => family.nameOf(scope)), happened);
}

export const writesState = (event: JournalEvent) => "writes" in event || event.type === "items.merged";

/** The last event up to `seq` that may have changed the state, so that most moves need no request. */
export function lastChange({ events }: Trace, seq: number): number {
  let at = seq;
  while (at > 1 && !writesState(events[at - 1] as JournalEvent)) at -= 1;
  return at;
}
