import { labelsOf, withKey, type JsonMap } from "../document/model";
import { clashingIds, merge } from "../drafts/merge";
import { isEqual } from "../drafts/parts";
import type { Comparison } from "../versions/comparison";
import type { Proposal } from "./assistant";

export interface Review {
  /** Whether the draft has changed since the proposal was made, and if so whether the two fit together. */
  standing: "current" | "merged" | "conflict";
  comparison: Comparison;
}

/** What accepting would do to the draft as it is now. */
export function reviewOf({ before, after, difference }: Proposal, now: JsonMap): Review {
  const merged = merge(before, after, now);
  const labels = new Map([...labelsOf(before), ...labelsOf(after)]);
  if (merged.conflicts.length > 0 || clashingIds(before, after, now).size > 0) {
    return { standing: "conflict", comparison: { before, after, difference, labels } };
  }
  const isCurrent = isEqual(withKey(before, "layout", undefined), withKey(now, "layout", undefined));
  return {
    standing: isCurrent ? "current" : "merged",
    comparison: { before: now, after: merged.document, difference, labels },
  };
}
