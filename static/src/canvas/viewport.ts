import { getViewportForBounds, useReactFlow, useReactFlowStoreApi, useViewportStore } from "@xyflow/react";
import { createContext, useEffectEvent, useLayoutEffect, useMemo } from "react";
import { boundsOf, centreOf, type Box, type Point } from "./geometry";

export const MIN_ZOOM = 0.05;
const FAR_ZOOM = 0.3;
const READABLE_ZOOM = 0.5;
const CLOSEST_FIT = 1.15;
/** Clear of the controls that float over the canvas. */
const MARGIN = { x: 56, top: 84, bottom: 124 };
const PADDING = { x: `${MARGIN.x}px`, top: `${MARGIN.top}px`, bottom: `${MARGIN.bottom}px` } as const;

/** So far out that no text could be read. Cards are then plain blocks, which keeps hundreds of them quick. */
export const Far = createContext(false);
export const useIsFar = () => useViewportStore(({ transform: [, , zoom] }) => zoom < FAR_ZOOM);

export const focusCanvas = () => document.querySelector<HTMLElement>(".react-flow")?.focus();

const glide = () =>
  matchMedia("(prefers-reduced-motion: reduce)").matches ? {} : { duration: 220, interpolate: "linear" as const };

/** Lets a panel that has just opened take its room, and React Flow notice, before the view moves. */
const afterLayout = (act: () => void) => requestAnimationFrame(() => requestAnimationFrame(act));

export class Camera {
  constructor(
    private readonly flow: ReturnType<typeof useReactFlow>,
    private readonly store: ReturnType<typeof useReactFlowStoreApi>["viewportStore"],
  ) {}

  zoomIn = () => void this.flow.zoomIn(glide());
  zoomOut = () => void this.flow.zoomOut(glide());
  resetZoom = () => void this.flow.zoomTo(1, glide());
  fit = () => void afterLayout(() => this.fitNow(glide()));
  centreOn = ({ x, y }: Point) => void this.flow.setCenter(x, y, { zoom: this.flow.getZoom(), ...glide() });
  pointAt = (x: number, y: number): Point => this.flow.screenToFlowPosition({ x, y }, { snapToGrid: false });

  /** The part of the canvas that is in view. */
  get view(): Box {
    const { width, height } = this.store.getState();
    const { x, y, zoom } = this.flow.getViewport();
    return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
  }

  /** React Flow's own `fitView` waits for cards to be measured, and these never need to be. */
  fitNow(motion = {}, leastZoom = 0): void {
    const nodes = this.flow.getNodes();
    if (nodes.length === 0) return;
    const bounds = this.flow.getNodesBounds(nodes);
    const fitted = this.viewOf(bounds);
    const y = Math.max(MARGIN.top, (this.store.getState().height - bounds.height * leastZoom) / 2);
    const atStart = { x: MARGIN.x / 2 - bounds.x * leastZoom, y: y - bounds.y * leastZoom, zoom: leastZoom };
    void this.flow.setViewport(fitted.zoom < leastZoom ? atStart : fitted, motion);
  }

  /** Before a panel opens. Someone who has zoomed in on a part keeps their place. */
  keepAllInView(): void {
    const { width, height } = boundsOf([this.view, this.flow.getNodesBounds(this.flow.getNodes())]);
    if (width < this.view.width + 1 && height < this.view.height + 1) this.fit();
  }

  /** Pans just enough to show these, and zooms if they do not fit or could not be read. */
  reveal(boxes: Box[]): void {
    afterLayout(() => {
      const bounds = boundsOf(boxes);
      const fitted = this.viewOf(bounds);
      const zoom = this.flow.getZoom();
      if (fitted.zoom < Math.min(zoom, CLOSEST_FIT) || zoom < Math.min(READABLE_ZOOM, fitted.zoom)) {
        const { x, y } = centreOf(bounds);
        void this.flow.setCenter(x, y, { zoom: Math.min(1, fitted.zoom), ...glide() });
      } else this.panTo(bounds, MARGIN.x / 2);
    });
  }

  /** For what was clicked, which stays under the pointer unless a panel has covered it. */
  uncover(box: Box): void {
    afterLayout(() => {
      if (box.width < this.view.width && box.height < this.view.height) this.panTo(box, 0);
    });
  }

  private viewOf(bounds: Box) {
    const { width, height } = this.store.getState();
    return getViewportForBounds(bounds, width, height, MIN_ZOOM, CLOSEST_FIT, PADDING);
  }

  private panTo(box: Box, slack: number): void {
    const { width, height } = this.store.getState();
    const { x, y, zoom } = this.flow.getViewport();
    const dx = shortfall(x + box.x * zoom, box.width * zoom, width, slack, MARGIN.x + slack);
    const dy = shortfall(y + box.y * zoom, box.height * zoom, height, 2 * slack, MARGIN.top);
    if (dx || dy) void this.flow.setViewport({ x: x + dx, y: y + dy, zoom }, glide());
  }
}

function shortfall(start: number, size: number, room: number, slack: number, margin: number): number {
  if (start < slack) return margin - start;
  return start + size > room - slack ? room - margin - start - size : 0;
}

export function useCamera(): Camera {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  return useMemo(() => new Camera(flow, viewportStore), [flow, viewportStore]);
}

/** Fits the view as soon as there is one. Until then this gives false. */
export function useFirstFit(leastZoom?: number): boolean {
  const { viewportInitialized } = useReactFlow();
  const camera = useCamera();
  const fit = useEffectEvent(() => camera.fitNow({}, leastZoom));
  useLayoutEffect(() => {
    if (viewportInitialized) fit();
  }, [viewportInitialized]);
  return viewportInitialized;
}
