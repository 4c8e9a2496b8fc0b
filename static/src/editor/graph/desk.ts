// What the canvas's tools work with.

import { useCallback, useEffect, useMemo, useState } from "react";
import { useLocation } from "wouter";
import type { Spot } from "../../canvas/controls";
import { drawDiagram } from "../../canvas/diagram";
import { boundsOf, CARD_WIDTH, centreOf, HEAD_HEIGHT, type Point } from "../../canvas/geometry";
import { boxesOf, cardsOf, containerAt, outermost } from "../../canvas/survey";
import { useCamera } from "../../canvas/viewport";
import { useCommands } from "../commands";
import { useAttention, useDraft, useDraftCatalogue, useSession } from "../session";
import type { Place } from "./copying";
import { useChildLink } from "./Trail";

/** The dialog that is open over the canvas. */
export type Prompt =
  { kind: "add"; spot: Spot } | { kind: "connect" | "rename"; id: string } | { kind: "find" | "palette" | "shortcuts" };

export type Desk = ReturnType<typeof useDesk>;

export function useDesk() {
  const session = useSession();
  const document = useDraft((draft) => draft.document);
  const catalogue = useDraftCatalogue();
  const diagram = drawDiagram(document, catalogue);
  const { selection, select } = useSelection();
  const [prompt, ask] = useState<Prompt>();
  const cards = cardsOf(diagram, selection);
  // An undo or someone else's edit may take away what is selected.
  useEffect(() => {
    const nodes = session.attention.getState().selection;
    const { cards } = drawDiagram(session.editor.state.document, catalogue);
    if (!nodes.every((id) => cards.has(id))) session.attend({ selection: nodes.filter((id) => cards.has(id)) });
  }, [session, document, catalogue]);
  return {
    ...{ session, document, diagram, selection, select, prompt, ask, cards },
    /** The selected card, if nothing else is selected. */
    only: selection.length === 1 ? cards[0] : undefined,
    commands: useCommands(),
    camera: useCamera(),
    childLink: useChildLink(),
    navigate: useLocation()[1],
    canUndo: useDraft((draft) => draft.canUndo),
    canRedo: useDraft((draft) => draft.canRedo),
  };
}

/** The session knows only nodes. Notes and links stay selected for as long as the nodes selected with them do. */
function useSelection() {
  const session = useSession();
  const catalogue = useDraftCatalogue();
  const nodes = useAttention(({ selection }) => selection);
  const [others, setOthers] = useState({ beside: nodes, ids: [] as string[] });
  const selection = useMemo(() => (others.beside === nodes ? [...nodes, ...others.ids] : nodes), [nodes, others]);
  const select = useCallback(
    (ids: string[]) => {
      const { cards } = drawDiagram(session.editor.state.document, catalogue);
      session.attend({ selection: ids.filter((id) => cards.has(id)), opened: undefined, lit: [] });
      setOthers({ beside: session.attention.getState().selection, ids: ids.filter((id) => !cards.has(id)) });
    },
    [session, catalogue],
  );
  return { selection, select };
}

/** At the pointer if it is over the canvas, or else by the selection, or else in the middle of the view. */
export function placeFor({ diagram, selection, camera }: Desk, pointer?: Point): Place {
  if (pointer) return { parent: containerAt(diagram, pointer), at: pointer };
  const boxes = boxesOf(diagram, selection);
  if (boxes.length > 0) return { parent: outermost(diagram, selection)[0]?.parent, at: cornerOf(boundsOf(boxes)) };
  const { x, y } = centreOf(camera.view);
  const across = diagram.cards.size === 0 ? camera.view.x + 2 * HEAD_HEIGHT : x - CARD_WIDTH / 2;
  return { parent: undefined, at: { x: across, y: y - 2 * HEAD_HEIGHT } };
}

const cornerOf = ({ x, y }: Point) => ({ x, y });
