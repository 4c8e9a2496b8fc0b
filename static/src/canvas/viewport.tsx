import { useReactFlow, useReactFlowStoreApi, type FitViewOptions } from "@xyflow/react";
import { Minus, Plus, Scan } from "lucide-react";
import { useCallback, useEffect, useEffectEvent } from "react";
import { IconButton } from "../ui/Button";
import type { Card } from "./diagram";

export const FIT: FitViewOptions = { padding: { x: "52px", top: "84px", bottom: "84px" }, maxZoom: 1.15 };
const GLIDE = { duration: 220, interpolate: "linear" } as const;
const MARGIN = 56;

/** Lets a panel that has just opened take its room, and React Flow notice, before the view moves. */
const afterLayout = (act: () => void) => requestAnimationFrame(() => requestAnimationFrame(act));

export function useFit(): () => void {
  const flow = useReactFlow();
  return useCallback(() => afterLayout(() => void flow.fitView({ ...FIT, ...GLIDE })), [flow]);
}

/** Pans just enough to show a card that has been selected. */
export function useKeepInView(card: Card | undefined): void {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  const reveal = useEffectEvent(() => {
    if (!card) return;
    const { width, height } = viewportStore.getState();
    const { x, y, zoom } = flow.getViewport();
    const dx = shortfall(x + card.x * zoom, card.width * zoom, width);
    const dy = shortfall(y + card.y * zoom, card.height * zoom, height);
    if (dx || dy) void flow.setViewport({ x: x + dx, y: y + dy, zoom }, GLIDE);
  });
  useEffect(() => {
    afterLayout(() => reveal());
  }, [card?.id]);
}

function shortfall(start: number, size: number, room: number): number {
  if (start < 0) return MARGIN - start;
  return start + size > room ? room - MARGIN - start - size : 0;
}

export function ZoomControls() {
  const flow = useReactFlow();
  return (
    <div className="floating zoom-controls">
      <IconButton label="Zoom out" icon={Minus} onClick={() => void flow.zoomOut(GLIDE)} />
      <IconButton label="Zoom in" icon={Plus} onClick={() => void flow.zoomIn(GLIDE)} />
      <IconButton label="Fit to view" icon={Scan} onClick={useFit()} />
    </div>
  );
}
