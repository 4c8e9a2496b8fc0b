// A tree of data as the flat list of its unfolded rows.

import type { ReactNode } from "react";
import { accessor, keysOf, knownAt, type Known } from "../../forms/known";

export interface Branch {
  name: string;
  /** The expression that reads it. Also the row's identity. */
  reference: string;
  known: Known;
  /** For a root: stands in place of its name. */
  heading?: ReactNode;
  startOpen?: boolean;
}

export interface Row extends Branch {
  depth: number;
  size: number;
  isOpen: boolean;
}

const SMALL = 20;

export function branchesOf(known: Known, reference: string, depth = 0): Branch[] {
  return keysOf(known).map((key) => ({
    name: typeof key === "number" ? `[${key}]` : key,
    reference: reference + accessor(key),
    known: knownAt(known, key),
    // Of a list only the first item is unfolded. A conversation's messages would bury the rest of an agent's output.
    startOpen: depth < 3 && (typeof key === "number" ? key === 0 : key !== "messages" && key !== "usage"),
  }));
}

export function rowsOf(branches: Branch[], folds: ReadonlyMap<string, boolean>, depth = 0, rows: Row[] = []): Row[] {
  for (const branch of branches) {
    const { known, reference, startOpen = false } = branch;
    const size = Array.isArray(known.value) ? known.value.length : keysOf(known).length;
    const isOnlyOne = depth === 0 && branches.length === 1;
    const isOpen =
      size > 0 && (folds.get(reference) ?? (startOpen && (size <= SMALL || isOnlyOne || !!branch.heading)));
    rows.push({ ...branch, depth, size, isOpen });
    if (isOpen) rowsOf(branchesOf(known, reference, depth + 1), folds, depth + 1, rows);
  }
  return rows;
}
