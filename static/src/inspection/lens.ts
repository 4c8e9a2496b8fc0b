// Narrowing the canvas to a moment of the run, or to one item, pass or child.

import { useLayoutEffect, useMemo } from "react";
import { outwards, ROOT, type Scope, type Step } from "../runs/steps";
import { Trace } from "../runs/trace";
import { useWatch, useWhole } from "../runs/watch";

/** All of the run, for a component that is drawn again at each new event. */
export function useJournal(): Trace {
  useWhole(({ seq }) => seq);
  return useWhole((whole) => whole);
}

/** Those that a step is within, outermost first, without the run's own. */
export const scopesAround = (step: Step | undefined) =>
  [...new Set(Array.from(outwards(step), ({ scope }) => scope))].filter(({ owner }) => owner).reverse();

/** Where to look first in a scope: the same node as before, or else what went wrong or waits. */
export function entryTo({ steps }: Scope, node?: string): Step | undefined {
  const unusual = steps.find(({ status }) => status !== "done");
  return steps.findLast((step) => step.node === node) ?? unusual ?? steps[0];
}

/** The focus's workflow, without the other items and passes of the containers round it. */
function besideOrWithin(focus: Scope): (scope: Scope) => boolean {
  const around = [...scopesAround(focus.owner), focus].filter(({ id }) => id > focus.frame);
  const picked = new Map(around.map(({ owner, id }) => [owner?.node, id]));
  function isShown({ id, frame, owner }: Scope): boolean {
    if (frame !== focus.frame || id === frame) return id === focus.frame;
    return !!owner && (picked.get(owner.node) ?? id) === id && isShown(owner.scope);
  }
  return isShown;
}

/** The canvas shows the run as it was just after the event `until`, if that is given. */
export function useLens(until: number | undefined, focus: Scope | undefined): void {
  const whole = useJournal();
  const end = until ?? whole.seq;
  const isWhole = until === undefined && (focus?.id ?? ROOT) === ROOT;
  const isOnCanvas = useMemo(() => (focus?.owner ? besideOrWithin(focus) : whole.isOnCanvas), [focus, whole]);
  useLayoutEffect(() => {
    const { trace: shown } = useWatch.getState();
    if (isWhole) {
      if (shown !== whole) useWatch.setState({ trace: whole });
      return;
    }
    // Going forward only folds the events in between.
    const goesOn = shown !== whole && shown.isOnCanvas === isOnCanvas && shown.seq <= end;
    const trace = goesOn ? shown : new Trace("queued", isOnCanvas);
    trace.take({ events: whole.events.slice(trace.seq, end) });
    useWatch.setState({ trace });
  }, [whole, end, isWhole, isOnCanvas]);
}
