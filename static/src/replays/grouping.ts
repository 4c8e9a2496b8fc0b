import type { components } from "../api/schema";

export type Divergence = components["schemas"]["DivergenceOut"];

export interface Diverging {
  run: string;
  version: number;
  createdAt: string;
  divergences: Divergence[];
}

/** Runs that differ in the very same values. */
export interface Variant {
  before: unknown;
  after: unknown;
  runs: Diverging[];
}

export interface Group extends Pick<Divergence, "kind" | "node" | "message"> {
  runCount: number;
  variants: Variant[];
}

const groupsBy = <Item>(items: Item[], keyOf: (item: Item) => unknown) =>
  [...Map.groupBy(items, (item) => JSON.stringify(keyOf(item))).values()] as [Item, ...Item[]][];

/** Divergences that say the same of the same node are one group, however often a run meets them. */
export function grouped(runs: Diverging[]): Group[] {
  const found = runs.flatMap((run) => run.divergences.map((divergence) => ({ ...divergence, run })));
  const runsOf = (some: typeof found) => [...new Set(some.map(({ run }) => run))];
  return groupsBy(found, ({ kind, node, message }) => [kind, node, message]).map((alike) => {
    const { kind, node, message } = alike[0];
    const variants = groupsBy(alike, ({ then, now }) => [then, now]).map((same) => ({
      before: same[0].then,
      after: same[0].now,
      runs: runsOf(same),
    }));
    return { kind, node, message, runCount: runsOf(alike).length, variants };
  });
}
