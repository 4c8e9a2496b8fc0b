import type { FinalConnectionState } from "@xyflow/react";
import { useMemo, useState } from "react";
import { toast } from "sonner";
import type { CanvasControls } from "./controls";
import type { Diagram } from "./diagram";
import type { CanvasNode } from "./elements";
import { HEAD_HEIGHT, snap, type Point } from "./geometry";
import { cardAt, landingOf, lineage, outermost } from "./survey";
import { useCamera, type Camera } from "./viewport";

export type Gesture = MouseEvent | TouchEvent;

/** What dragging cards and connections does. */
export function useGestures(diagram: Diagram, controls: CanvasControls, redraw: (shown: object) => void) {
  const camera = useCamera();
  const [landing, setLanding] = useState<string>();
  const handlers = useMemo(() => {
    const landingAt = (event: Gesture, nodes: CanvasNode[]) => landingOf(diagram, idsOf(nodes), pointOf(camera, event));
    return {
      onNodeDrag: (event: Gesture, _: CanvasNode, nodes: CanvasNode[]) => setLanding(landingAt(event, nodes)),
      onNodeDragStop(event: Gesture, _: CanvasNode, nodes: CanvasNode[]) {
        const parent = landingAt(event, nodes);
        const positions = new Map(nodes.map((node) => [node.id, droppedAt(diagram, node)]));
        if (parent === outermost(diagram, idsOf(nodes))[0]?.parent) controls.edits?.move(positions);
        else controls.edits?.moveInto(parent, positions);
        setLanding(undefined);
        // If the document stayed as it was, the cards must go back.
        redraw({});
      },
      onConnectEnd(event: Gesture, { fromHandle, toNode }: FinalConnectionState) {
        const { x, y } = screenPointOf(event);
        if (!fromHandle?.id || !document.elementFromPoint(x, y)?.closest(".react-flow")) return;
        dropConnection(diagram, controls, fromHandle.nodeId, fromHandle.id, pointOf(camera, event), toNode?.id);
      },
    };
  }, [diagram, controls, camera, redraw]);
  return { landing, handlers };
}

const idsOf = (nodes: CanvasNode[]) => nodes.map(({ id }) => id);

function screenPointOf(event: Gesture): Point {
  const { clientX, clientY } = "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
  return { x: clientX, y: clientY };
}

export function pointOf(camera: Camera, event: Gesture): Point {
  const { x, y } = screenPointOf(event);
  return camera.pointAt(x, y);
}

function droppedAt({ cards }: Diagram, { parentId, position }: CanvasNode): Point {
  const frame = parentId === undefined ? undefined : cards.get(parentId);
  return { x: snap(position.x + (frame?.x ?? 0)), y: snap(position.y + (frame?.y ?? 0)) };
}

/** It may be dropped anywhere on a card or frame, not only on its handle. On empty space it asks for a new node. */
function dropConnection(
  diagram: Diagram,
  controls: CanvasControls,
  from: string,
  route: string,
  at: Point,
  handleOf?: string,
) {
  const [source, ...round] = lineage(diagram, from);
  const hit = lineage(diagram, handleOf ?? cardAt(diagram, at)?.id);
  const target = hit.find(({ parent }) => parent === source?.parent);
  if (target) {
    if (target !== source) controls.edits?.connect(from, route, target.id);
  } else if (hit[0] && !round.includes(hit[0])) {
    toast(`A connection cannot leave the body of ${round[0]?.label ?? ""}`, {
      description: "Connect the container itself, or move the node into it.",
    });
  } else {
    controls.onAdd?.({ from, route, at: { x: at.x, y: at.y - HEAD_HEIGHT / 2 } });
  }
}
