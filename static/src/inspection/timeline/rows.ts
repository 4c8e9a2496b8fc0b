// A run's steps as the rows of a tree.

import { STEP_STATES } from "../../runs/status";
import { ROOT, type Scope, type Step } from "../../runs/steps";
import type { Trace } from "../../runs/trace";
import type { Family } from "../names";

export type Part = Step | Scope;

export interface Row {
  part: Part;
  depth: number;
  /** Undefined if there is nothing within it. */
  isOpen?: boolean;
}

/** What has been opened or closed by hand, by id. */
export type Folds = ReadonlyMap<number, boolean>;

const FEW_PARTS = 12;
const FEW_SCOPES = 3;

function partsOf(part: Part): Part[] {
  if ("steps" in part) return part.steps;
  if (part.scopes[0]?.kind === "child") return part.scopes.flatMap(({ steps }) => steps);
  return part.scopes.length > 0 ? part.scopes : part.calls;
}

function startsOpen(part: Part, parts: Part[]): boolean {
  if (parts.length > FEW_PARTS) return false;
  return "node" in part || part.status === "failed" || (part.owner?.scopes.length ?? 0) <= FEW_SCOPES;
}

export function treeOf(whole: Trace, folds: Folds): Row[] {
  const rows: Row[] = [];
  function add(parts: Part[], depth: number) {
    for (const part of parts) {
      const within = partsOf(part);
      const isOpen = within.length > 0 ? (folds.get(part.id) ?? startsOpen(part, within)) : undefined;
      rows.push({ part, depth, isOpen });
      if (isOpen) add(within, depth + 1);
    }
  }
  add(whole.scopes.get(ROOT)?.steps ?? [], 0);
  return rows;
}

/** The steps at any depth whose name, status or error holds the text. */
export function found(whole: Trace, family: Family, text: string): Row[] {
  const wanted = text.trim().toLowerCase();
  const wordsOf = (step: Step) =>
    `${family.nameOf(step)} ${step.node} ${STEP_STATES[step.status].name} ${step.error?.message ?? ""}`;
  const steps = [...whole.everyStep.values()].filter((step) => wordsOf(step).toLowerCase().includes(wanted));
  return steps.map((part) => ({ part, depth: 0 }));
}
