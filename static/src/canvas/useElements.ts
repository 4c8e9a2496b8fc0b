import type { EdgeChangeset, NodeChangeset } from "@xyflow/react";
import { useEffect, useEffectEvent, useMemo, useRef, useState, type MouseEvent } from "react";
import type { Diagram } from "./diagram";
import { canvasNodes, linkEdges, type CanvasNode, type LinkEdge, type Marks } from "./elements";
import { boxesOf } from "./survey";
import { useCamera } from "./viewport";

interface Shown {
  diagram: Diagram;
  marks: Marks;
  selection: string[];
}

/** React Flow changes its elements during a gesture. The page is told at the end, and has the last word. */
export function useElements({ diagram, marks, selection }: Shown, onSelect: (ids: string[]) => void) {
  const [nodes, setNodes] = useState<CanvasNode[]>([]);
  const [edges, setEdges] = useState<LinkEdge[]>([]);
  const [shown, setShown] = useState<Partial<Shown>>({});
  if (shown.diagram !== diagram || shown.marks !== marks || shown.selection !== selection) {
    setShown({ diagram, marks, selection });
    setNodes(withSelection(canvasNodes(diagram, marks, nodes), selection));
    setEdges(withSelection(linkEdges(diagram, marks, edges), selection));
  }
  const picking = usePicking(diagram, selection, onSelect);
  const handlers = useMemo(
    () => ({
      onNodesChange(changes: NodeChangeset<CanvasNode>) {
        setNodes((before) => changes.applyTo(before));
        picking.take(changes.getByType("select"));
      },
      onEdgesChange(changes: EdgeChangeset<LinkEdge>) {
        if (picking.isBoxing()) return;
        setEdges((before) => changes.applyTo(before));
        picking.take(changes.getByType("select"));
      },
      onNodeClick(event: MouseEvent, { id }: CanvasNode) {
        if (!(event.shiftKey || event.metaKey || event.ctrlKey)) picking.only(id);
      },
      onPaneClick: () => picking.only(),
      onSelectionStart: picking.startBox,
      onSelectionEnd: picking.endBox,
    }),
    [picking],
  );
  return { nodes, edges, handlers, redraw: setShown };
}

function withSelection<Element extends { id: string; selected?: boolean }>(elements: Element[], ids: string[]) {
  const chosen = new Set(ids);
  return elements.map((element) =>
    !!element.selected === chosen.has(element.id) ? element : { ...element, selected: chosen.has(element.id) },
  );
}

const keyOf = (ids: Iterable<string>) => [...ids].sort().join(" ");

/** Gathers what the pointer selects, and brings what is selected in any other way into view. */
function usePicking(diagram: Diagram, selection: string[], onSelect: (ids: string[]) => void) {
  const camera = useCamera();
  const state = useRef({ ids: new Set<string>(), isBoxing: false });
  const show = useEffectEvent(() => {
    const wasPicked = keyOf(state.current.ids) === keyOf(selection);
    const [first, ...others] = boxesOf(diagram, selection);
    state.current.ids = new Set(selection);
    if (first && !wasPicked) camera.reveal([first, ...others]);
    else if (first && others.length === 0) camera.uncover(first);
  });
  useEffect(() => show(), [selection]);

  return useMemo(() => {
    const tell = () => onSelect([...state.current.ids]);
    return {
      isBoxing: () => state.current.isBoxing,
      take(changes: { id: string; selected: boolean }[]) {
        for (const { id, selected } of changes) state.current.ids[selected ? "add" : "delete"](id);
        // A box that passes over one card must not open its panel.
        if (changes.length > 0 && !state.current.isBoxing) tell();
      },
      only(...ids: string[]) {
        state.current.ids = new Set(ids);
        tell();
      },
      startBox: () => void (state.current.isBoxing = true),
      endBox: () => {
        state.current.isBoxing = false;
        tell();
      },
    };
  }, [onSelect]);
}
