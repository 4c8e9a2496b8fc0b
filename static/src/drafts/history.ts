// Undo is a merge: a step's reversal against the document as it is now. So it leaves other people's edits alone.

import type { JsonMap } from "../document/model";
import { merge, type Merged } from "./merge";

const MOST_STEPS = 200;

interface Step {
  before: JsonMap;
  after: JsonMap;
}

export class History {
  private past: Step[] = [];
  private future: Step[] = [];
  private key: string | undefined;

  get abilities() {
    return { canUndo: this.past.length > 0, canRedo: this.future.length > 0 };
  }

  record(before: JsonMap, after: JsonMap, key?: string): void {
    const last = key !== undefined && key === this.key ? this.past.at(-1) : undefined;
    // Others may have edited since the step began, and their edits must not become part of it.
    const begun = last && reversed(last, before);
    if (begun?.conflicts.length === 0) Object.assign(last as Step, { before: begun.document, after });
    else this.past = [...this.past.slice(1 - MOST_STEPS), { before, after }];
    this.future = [];
    this.key = key;
  }

  /** The conflicts are what someone else has changed since, and so stays. */
  undo = (document: JsonMap) => this.travel(this.past, this.future, document);
  redo = (document: JsonMap) => this.travel(this.future, this.past, document);

  rewrite(change: (document: JsonMap) => JsonMap): void {
    for (const step of [...this.past, ...this.future]) {
      Object.assign(step, { before: change(step.before), after: change(step.after) });
    }
  }

  private travel(from: Step[], to: Step[], document: JsonMap): Merged | undefined {
    const step = from.pop();
    if (!step) return;
    const merged = reversed(step, document);
    if (merged.document !== document) to.push({ before: document, after: merged.document });
    this.key = undefined;
    return merged;
  }
}

const reversed = ({ before, after }: Step, document: JsonMap): Merged =>
  document === after ? { document: before, conflicts: [] } : merge(after, document, before);
