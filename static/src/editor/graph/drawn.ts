// Edits that depend on how a document is drawn. Each changes an Immer draft, given the diagram from before the edit.

import type { Card } from "../../canvas/cards";
import { linkId, originOf, type Diagram } from "../../canvas/diagram";
import type { Point } from "../../canvas/geometry";
import { outermost } from "../../canvas/survey";
import * as edits from "../../document/edits";
import { subgraph } from "../../document/fragment";
import { bodyOf, graphsOf, type JsonMap, type Position } from "../../document/model";
import { writeNote } from "../../document/notes";
import { routeOf } from "../../document/routes";

type Standing = Point & Pick<Card, "id" | "parent">;

/** From the canvas's coordinates to those of `layout`. */
export function positionsOf(diagram: Diagram, cards: Iterable<Standing>): [string, Position][] {
  return Array.from(cards, ({ id, parent, x, y }) => {
    const origin = originOf(diagram, parent);
    return [id, [x - origin.x, y - origin.y]];
  });
}

export function stand(document: JsonMap, diagram: Diagram, cards: Iterable<Standing>): void {
  edits.place(document, positionsOf(diagram, cards));
}

export function move(document: JsonMap, diagram: Diagram, positions: Map<string, Point>): void {
  const cards = outermost(diagram, [...positions.keys()]).map((card) => ({ ...card, ...positions.get(card.id) }));
  stand(document, diagram, cards);
  for (const note of diagram.notes.filter(({ id }) => positions.has(id))) {
    writeNote(document, { ...note, ...positions.get(note.id) });
  }
}

/** Connections to nodes that stay behind cannot follow. */
export function moveInto(
  document: JsonMap,
  diagram: Diagram,
  parent: string | undefined,
  to: Map<string, Point>,
): void {
  const cards = outermost(diagram, [...to.keys()]);
  const ids = cards.map(({ id }) => id);
  const graph = subgraph(document, ids);
  move(document, diagram, to);
  bridge(document, diagram, ids);
  edits.detachNodes(document, ids);
  edits.addGraph(edits.graphAt(document, parent), graph);
  stand(
    document,
    diagram,
    cards.map((card) => ({ ...card, ...to.get(card.id), parent })),
  );
}

export function unlink(document: JsonMap, { cards }: Diagram, linkIds: string[]): void {
  if (linkIds.length === 0) return;
  for (const graph of graphsOf(document)) {
    edits.disconnect(graph, (connection) => {
      const source = cards.get(connection.from);
      return !!source && linkIds.includes(linkId(source.id, routeOf(connection, source.routes), connection.to));
    });
  }
}

export function link(document: JsonMap, { cards, links }: Diagram, from: string, route: string, to: string): void {
  if (links.some(({ id }) => id === linkId(from, route, to))) return;
  edits.connect(bodyOf(document, cards.get(from)?.parent), from, route, to);
}

/** Closes the gap that nodes leave in a plain chain. One that decides, forks or merges has no obvious way round it. */
export function bridge(document: JsonMap, diagram: Diagram, leaving: string[]): void {
  const gone = new Set(leaving);
  const beyond = (id: string): string | undefined => {
    if (!gone.has(id)) return id;
    const head = diagram.cards.get(id)?.ports.head;
    const [onward, ...forks] = diagram.links.filter(({ from, route }) => from === id && route === head);
    const isPlain = onward && forks.length === 0 && diagram.links.filter(({ to }) => to === id).length === 1;
    return isPlain ? beyond(onward.to) : undefined;
  };
  for (const { from, route, to } of diagram.links.filter(({ from, to }) => !gone.has(from) && gone.has(to))) {
    const next = beyond(to);
    if (next !== undefined && next !== from) link(document, diagram, from, route, next);
  }
}
