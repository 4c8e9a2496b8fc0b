import { Background, ReactFlow, type FinalConnectionState } from "@xyflow/react";
import { useCallback, useEffect, useEffectEvent, useMemo, useState, type ReactNode } from "react";
import { SHARED_SETTINGS } from "../canvas/Canvas";
import { contains, GRID } from "../canvas/geometry";
import { pointOf, type Gesture } from "../canvas/useGestures";
import { ViewControls } from "../canvas/ViewControls";
import { useCamera, useFirstFit } from "../canvas/viewport";
import type { JsonMap } from "../document/model";
import { useTrace } from "../runs/watch";
import { Board, type BoardProps, type CellNode } from "./board";
import { cellNodes, trackEdges } from "./elements";
import { END, type Route } from "./flow";
import { placeSteps, START } from "./grid";
import { kindOf } from "./kinds";
import { layOut } from "./layout";
import { Pill, StepCard } from "./StepCard";
import "./steps.css";
import { TrackView } from "./TrackView";

/** A playbook is there to be read, so one that would be smaller than this opens at its start. */
const READABLE_ZOOM = 0.7;
const MOST_DRAWN = 100;

const SETTINGS = {
  ...SHARED_SETTINGS,
  nodeTypes: { step: StepCard, pill: Pill },
  edgeTypes: { track: TrackView },
  "aria-label": "Playbook canvas",
  nodesDraggable: false,
  elementsSelectable: false,
};

export function PlaybookCanvas({
  document,
  children,
  ...board
}: BoardProps & { document: JsonMap; children?: ReactNode }) {
  const { selected, onSelect, editing } = board;
  const camera = useCamera();
  const [heights, onHeight] = useHeights();
  const cells = useMemo(() => placeSteps(document), [document]);
  const layout = useMemo(() => layOut(cells, heights), [cells, heights]);
  const [nodes, edges] = useMemo(() => [cellNodes(layout), trackEdges(layout)], [layout]);
  const hasWalk = useTrace((trace) => trace.status !== undefined);
  const current = useTrace((trace) => trace.steps.at(-1)?.node);
  const isReady = useFirstFit(READABLE_ZOOM);

  function show(id: string | undefined) {
    const box = [...layout.boxes].find(([cell]) => cell.id === id)?.[1];
    // With room for the buttons on the tracks that leave it.
    if (box) camera.reveal([{ ...box, width: box.width + 40, height: box.height + 40 }]);
  }
  const follow = useEffectEvent(() => isReady && show(selected ?? current));
  useEffect(() => void follow(), [selected, current, isReady]);

  function drop(event: Gesture, { fromHandle }: FinalConnectionState) {
    const target = [...layout.boxes].find(([, box]) => contains(box, pointOf(camera, event)))?.[0];
    if (!fromHandle?.id || !target || target.id === START || target.id === fromHandle.nodeId) return;
    editing?.lead({ from: fromHandle.nodeId, route: fromHandle.id as Route, to: target.step ? target.id : END });
  }

  return (
    <div className="canvas playbook" data-run={hasWalk || undefined} data-editable={editing && true}>
      <Board value={{ ...board, onHeight, show }}>
        <ReactFlow
          {...SETTINGS}
          {...{ nodes, edges }}
          onlyRenderVisibleElements={nodes.length > MOST_DRAWN}
          onNodeClick={(_, { data }) => onSelect(data.cell.step?.id)}
          onPaneClick={() => onSelect(undefined)}
          onConnectEnd={drop}
          style={isReady ? undefined : { opacity: 0 }}
        >
          <Background gap={2 * GRID} size={1.6} />
        </ReactFlow>
      </Board>
      {children}
      <ViewControls isEmpty={!cells.some(({ step }) => step)} nodeColor={colorOf} />
    </div>
  );
}

function useHeights() {
  const [heights, setHeights] = useState<ReadonlyMap<string, number>>(new Map());
  const onHeight = useCallback((id: string, height: number) => {
    setHeights((known) => (!height || known.get(id) === height ? known : new Map(known).set(id, height)));
  }, []);
  return [heights, onHeight] as const;
}

function colorOf({ data: { cell } }: CellNode): string {
  return cell.step
    ? `color-mix(in srgb, var(--${kindOf(cell.step.type).tone}) 60%, transparent)`
    : "var(--line-strong)";
}
