import { getViewportForBounds, useReactFlow, useReactFlowStoreApi, useViewportStore } from "@xyflow/react";
import { Minus, Plus, Scan } from "lucide-react";
import { createContext, useEffect, useEffectEvent, useLayoutEffect } from "react";
import { IconButton } from "../ui/Button";
import type { Card } from "./diagram";

export const MIN_ZOOM = 0.1;
const FAR_ZOOM = 0.3;
const FIT = { minZoom: MIN_ZOOM, maxZoom: 1.15, padding: { x: "44px", top: "84px", bottom: "84px" } } as const;
const GLIDE = { duration: 220, interpolate: "linear" } as const;
const MARGIN = 56;

/** So far out that no text could be read. Cards are then plain blocks, which keeps hundreds of them quick. */
export const Far = createContext(false);
export const useIsFar = () => useViewportStore(({ transform: [, , zoom] }) => zoom < FAR_ZOOM);

/** Lets a panel that has just opened take its room, and React Flow notice, before the view moves. */
const afterLayout = (act: () => void) => requestAnimationFrame(() => requestAnimationFrame(act));

/** React Flow's own `fitView` waits for cards to be measured, and these never need to be. */
function useFitNow() {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  return (motion?: typeof GLIDE) => {
    const { width, height } = viewportStore.getState();
    const nodes = flow.getNodes();
    if (nodes.length === 0) return;
    const view = getViewportForBounds(flow.getNodesBounds(nodes), width, height, FIT.minZoom, FIT.maxZoom, FIT.padding);
    void flow.setViewport(view, motion);
  };
}

export function useFit(): () => void {
  const fit = useFitNow();
  return () => afterLayout(() => fit(GLIDE));
}

/** Fits the view as soon as there is one. Until then this gives false. */
export function useFirstFit(): boolean {
  const { viewportInitialized } = useReactFlow();
  const fit = useEffectEvent(useFitNow());
  useLayoutEffect(() => {
    if (viewportInitialized) fit();
  }, [viewportInitialized]);
  return viewportInitialized;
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
