import { Background, ConnectionLineType, ReactFlow, useConnection } from "@xyflow/react";
import "@xyflow/react/base.css";
import { useEffect, useEffectEvent, useMemo, useState, type MouseEvent, type ReactNode } from "react";
import { useTrace } from "../runs/watch";
import "./canvas.css";
import "./card.css";
import { CardView } from "./CardView";
import { Controls, Landing, type CanvasControls } from "./controls";
import type { Diagram } from "./diagram";
import { onSecondClick } from "./doubleClick";
import type { CanvasNode, Marks } from "./elements";
import { GRID } from "./geometry";
import "./link.css";
import { LinkView } from "./LinkView";
import { NoteView } from "./NoteView";
import "./ports.css";
import { cardsOf } from "./survey";
import "./tags.css";
import { useElements } from "./useElements";
import { useGestures } from "./useGestures";
import { ViewControls } from "./ViewControls";
import { Far, MIN_ZOOM, useCamera, useFirstFit, useIsFar } from "./viewport";

/** Every value but `children` should keep its identity between renders. */
interface Props extends CanvasControls {
  diagram: Diagram;
  marks?: Marks;
  /** Ids of nodes, notes and links. */
  selection: string[];
  onSelect: (ids: string[]) => void;
  /** A node was double-clicked. */
  onOpen?: (id: string) => void;
  /** Drawn over the canvas. */
  children?: ReactNode;
}

/** Past this many, cards out of view are left out, as the browser looks at each one whenever the pointer moves. */
const MOST_DRAWN = 100;
const NO_MARKS: Marks = {};

/** With a playbook's canvas. */
export const SHARED_SETTINGS = {
  nodesFocusable: false,
  edgesFocusable: false,
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  multiSelectionKeyCode: ["Shift", "Meta", "Control"],
  selectNodesOnDrag: false,
  zIndexMode: "manual" as const,
  connectOnClick: false,
  connectionDragThreshold: 4,
  connectionLineType: ConnectionLineType.SmoothStep,
  snapToGrid: true,
  snapGrid: [GRID, GRID] as [number, number],
  minZoom: MIN_ZOOM,
  maxZoom: 2,
  panOnScroll: true,
  zoomOnDoubleClick: false,
};

const SETTINGS = {
  ...SHARED_SETTINGS,
  nodeTypes: { card: CardView, frame: CardView, note: NoteView },
  edgeTypes: { link: LinkView },
  // The canvas is one stop for the Tab key, and the arrow keys move within it.
  tabIndex: 0,
  "aria-label": "Workflow canvas",
};

export function Canvas(props: Props) {
  const { diagram, marks = NO_MARKS, selection, onSelect, onOpen, edits, onAdd, childLink } = props;
  const controls = useMemo(() => ({ edits, onAdd, childLink }), [edits, onAdd, childLink]);
  const { nodes, edges, handlers, redraw } = useElements({ diagram, marks, selection }, onSelect);
  const gestures = useGestures(diagram, controls, redraw);
  // Starting far out spares a large graph from being drawn in full before it is fitted.
  const [firstView] = useState({ x: 0, y: 0, zoom: nodes.length > 0 ? MIN_ZOOM : 1 });
  const isFitted = useFirstFit();
  const isFar = useIsFar();
  const [isMoving, setMoving] = useState(false);
  const isConnecting = useConnection((connection) => connection.inProgress);
  const hasRun = useTrace((trace) => trace.status !== undefined);
  useShowLit(diagram, marks.lit);

  const pointing = useMemo(
    () => ({
      onMoveStart: () => setMoving(true),
      onMoveEnd: () => setMoving(false),
      onNodeClick(event: MouseEvent, node: CanvasNode) {
        handlers.onNodeClick(event, node);
        if (onOpen && node.type !== "note" && !event.shiftKey) onSecondClick(() => onOpen(node.id));
      },
    }),
    [handlers, onOpen],
  );

  return (
    <div
      className="canvas"
      data-run={hasRun || undefined}
      data-editable={edits && true}
      data-moving={isMoving || undefined}
      data-connecting={isConnecting || undefined}
      data-far={isFar || undefined}
      data-dimmed={!!marks.lit?.length || undefined}
      data-comparing={marks.changes && true}
      data-several={selection.length > 1 || undefined}
    >
      <Controls value={controls}>
        <Far value={isFar}>
          <Landing value={gestures.landing}>
            <ReactFlow
              {...SETTINGS}
              {...{ nodes, edges, ...handlers, ...gestures.handlers, ...pointing }}
              nodesDraggable={!!edits}
              nodesConnectable={!!edits}
              onlyRenderVisibleElements={!isFar && nodes.length > MOST_DRAWN}
              defaultViewport={firstView}
              style={isFitted ? undefined : { opacity: 0 }}
            >
              {!isFar && <Background gap={2 * GRID} size={1.6} />}
            </ReactFlow>
          </Landing>
        </Far>
      </Controls>
      {props.children}
      <ViewControls isEmpty={nodes.length === 0} nodeColor={colorOf} />
    </div>
  );
}

function useShowLit(diagram: Diagram, lit: string[] | undefined): void {
  const camera = useCamera();
  const show = useEffectEvent(() => lit?.length && camera.reveal(cardsOf(diagram, lit)));
  useEffect(() => void show(), [lit]);
}

function colorOf(node: CanvasNode): string {
  if (node.type === "note") return "var(--line)";
  const color = node.selected ? "var(--accent)" : `var(--family-${node.data.card.type?.family ?? "logic"})`;
  return `color-mix(in srgb, ${color} ${node.type === "frame" ? 18 : node.selected ? 100 : 60}%, transparent)`;
}
