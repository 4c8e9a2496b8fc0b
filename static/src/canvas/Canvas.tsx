import {
  Background,
  ConnectionLineType,
  ReactFlow,
  type EdgeChangeset,
  type FinalConnectionState,
  type NodeChangeset,
} from "@xyflow/react";
import "@xyflow/react/base.css";
import { useMemo, useState, type ReactNode } from "react";
import type { Position } from "../document/model";
import { useTrace } from "../runs/watch";
import "./canvas.css";
import "./card.css";
import { CardView } from "./CardView";
import type { Diagram } from "./diagram";
import { cardNodes, linkEdges, type CardNode, type LinkEdge, type Marks } from "./elements";
import { GRID } from "./geometry";
import { LinkView } from "./LinkView";
import { Far, MIN_ZOOM, useFirstFit, useIsFar, useKeepInView, ZoomControls } from "./viewport";

export interface CanvasEdits {
  move: (positions: [string, Position][]) => void;
  connect: (from: string, route: string, to: string) => void;
  remove: (nodeIds: string[], linkIds: string[]) => void;
}

interface Props {
  diagram: Diagram;
  marks?: Marks;
  selected: string | undefined;
  onSelect: (id: string | undefined) => void;
  /** Without these the canvas is read-only. */
  edits?: CanvasEdits;
  /** Drawn over the canvas. */
  children?: ReactNode;
}

const NODE_TYPES = { card: CardView };
const EDGE_TYPES = { link: LinkView };
const SNAP: [number, number] = [GRID, GRID];
const DELETE_KEYS = ["Backspace", "Delete"];

export function Canvas({ diagram, marks, selected, onSelect, edits, children }: Props) {
  const { nodes, setNodes, edges, setEdges } = useElements(diagram, marks, selected);
  // Starting far out spares a large graph from being drawn in full before it is fitted.
  const [firstView] = useState({ x: 0, y: 0, zoom: nodes.length > 0 ? MIN_ZOOM : 1 });
  const isFitted = useFirstFit();
  const isFar = useIsFar();
  const [isMoving, setMoving] = useState(false);
  const hasRun = useTrace((trace) => trace.status !== undefined);
  useKeepInView(selected === undefined ? undefined : diagram.cards.get(selected));

  const handlers = useMemo(
    () => ({
      onNodesChange(changes: NodeChangeset<CardNode>) {
        setNodes((before) => changes.applyTo(before));
        const dropped = changes.getByType("position").filter(({ dragging }) => !dragging);
        const moves = dropped.flatMap(({ id, position: at }): [string, Position][] => (at ? [[id, [at.x, at.y]]] : []));
        if (moves.length > 0) edits?.move(moves);
        const selections = changes.getByType("select");
        if (selections.length > 0) onSelect(selections.findLast((change) => change.selected)?.id);
      },
      onMoveStart: () => setMoving(true),
      onMoveEnd: () => setMoving(false),
      onEdgesChange: (changes: EdgeChangeset<LinkEdge>) => setEdges((before) => changes.applyTo(before)),
      onDelete: (gone: { nodes: CardNode[]; edges: LinkEdge[] }) => edits?.remove(idsOf(gone.nodes), idsOf(gone.edges)),
      onConnectEnd(event: MouseEvent | TouchEvent, { fromHandle, toNode }: FinalConnectionState) {
        const to = toNode?.id ?? cardUnder(event);
        if (fromHandle?.id && to && to !== fromHandle.nodeId) edits?.connect(fromHandle.nodeId, fromHandle.id, to);
      },
    }),
    [edits, onSelect, setNodes, setEdges],
  );

  return (
    <div
      className="canvas"
      data-run={hasRun || undefined}
      data-editable={edits && true}
      data-moving={isMoving || undefined}
      data-far={isFar || undefined}
    >
      <Far value={isFar}>
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          {...handlers}
          nodesDraggable={!!edits}
          nodesConnectable={!!edits}
          deleteKeyCode={edits ? DELETE_KEYS : null}
          connectOnClick={false}
          selectNodesOnDrag={false}
          selectionKeyCode={null}
          multiSelectionKeyCode={null}
          connectionLineType={ConnectionLineType.SmoothStep}
          snapToGrid
          snapGrid={SNAP}
          defaultViewport={firstView}
          minZoom={MIN_ZOOM}
          maxZoom={1.75}
          panOnScroll
          zoomOnDoubleClick={false}
          style={isFitted ? undefined : { opacity: 0 }}
        >
          {!isFar && <Background gap={2 * GRID} size={1.6} />}
        </ReactFlow>
      </Far>
      <ZoomControls />
      {children}
    </div>
  );
}

const idsOf = (elements: { id: string }[]) => elements.map(({ id }) => id);

/** A connection may be dropped anywhere on a card, not only on its handle. */
function cardUnder(event: MouseEvent | TouchEvent): string | undefined {
  const { clientX, clientY } = "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
  return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node")?.dataset.id;
}

/** React Flow changes its elements during a drag. The document is told at the drop, and has the last word. */
function useElements(diagram: Diagram, marks: Marks | undefined, selected: string | undefined) {
  const [nodes, setNodes] = useState<CardNode[]>([]);
  const [edges, setEdges] = useState<LinkEdge[]>([]);
  const [shown, setShown] = useState<{ diagram?: Diagram; marks?: Marks; selected?: string }>({});
  if (shown.diagram !== diagram || shown.marks !== marks || shown.selected !== selected) {
    const select = (node: CardNode) =>
      !!node.selected === (node.id === selected) ? node : { ...node, selected: node.id === selected };
    setShown({ diagram, marks, selected });
    setNodes(cardNodes(diagram, marks, nodes).map(select));
    setEdges(linkEdges(diagram, edges));
  }
  return { nodes, setNodes, edges, setEdges };
}
