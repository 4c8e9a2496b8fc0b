import { drawDiagram, type Diagram } from "../../canvas/diagram";
import { boundsOf, type Point } from "../../canvas/geometry";
import { freePlace } from "../../canvas/places";
import { cardsIn, lineage, outermost } from "../../canvas/survey";
import { place } from "../../document/edits";
import { addFragment, fragmentOf } from "../../document/fragment";
import type { JsonMap } from "../../document/model";
import { newNote, writeNote } from "../../document/notes";
import type { Catalogue } from "../../document/routes";
import { positionsOf, stand } from "./drawn";

/** Where something is put down: in which body, and where on the canvas. */
export interface Place {
  parent: string | undefined;
  at: Point;
}

/** The nodes and notes with these ids, as they are drawn. */
export function copyOf(document: JsonMap, diagram: Diagram, ids: string[]): JsonMap {
  const chosen = new Set(outermost(diagram, ids).map(({ id }) => id));
  const fragment = fragmentOf(document, [...chosen]);
  const cards = [...diagram.cards.values()].filter(({ id }) => lineage(diagram, id).some(({ id }) => chosen.has(id)));
  stand(
    fragment,
    diagram,
    cards.map((card) => (chosen.has(card.id) ? { ...card, parent: undefined } : card)),
  );
  for (const note of diagram.notes.filter(({ id }) => ids.includes(id))) writeNote(fragment, note);
  return fragment;
}

/** Adds a fragment whose ids are free. Gives the ids of what it added, and what it had to permit. */
export function pasteAt(document: JsonMap, diagram: Diagram, catalogue: Catalogue, fragment: JsonMap, to: Place) {
  const drawn = drawDiagram(fragment, catalogue);
  const top = cardsIn(drawn, undefined);
  const bounds = boundsOf([...top, ...drawn.notes]);
  const corner = freePlace({ ...bounds, ...to.at }, [...cardsIn(diagram, to.parent), ...diagram.notes]);
  const moved = ({ x, y }: Point) => ({ x: x - bounds.x + corner.x, y: y - bounds.y + corner.y });
  const permitted = addFragment(document, to.parent, fragment);
  place(document, positionsOf(drawn, drawn.cards.values()));
  stand(
    document,
    diagram,
    top.map((card) => ({ ...card, ...moved(card), parent: to.parent })),
  );
  const notes = drawn.notes.map((note) => ({ ...note, ...moved(note), id: newNote(0, 0).id }));
  for (const note of notes) writeNote(document, note);
  return { ids: [...top, ...notes].map(({ id }) => id), permitted };
}
