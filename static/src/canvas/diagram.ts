// What the canvas draws, derived from a document. In `layout`, a body's positions count from its container's.

import { asMap, connectionsOf, nodesOf, positionOf, type DocumentNode, type JsonMap } from "../document/model";
import { notesOf, type Note } from "../document/notes";
import { routeOf, type Catalogue } from "../document/routes";
import { drawCard, type Card } from "./cards";
import { BODY_ORIGIN, boundsOf, framed, type Point } from "./geometry";
import { drawLinks, type Link, type Wire } from "./links";
import { placeCards } from "./places";

export { linkId } from "./links";

/** Everything in it is in the canvas's coordinates. */
export interface Diagram {
  /** At every depth, a container before its body. */
  cards: Map<string, Card>;
  links: Link[];
  notes: Note[];
}

/** The top level or a body. */
interface Level {
  parent: string | undefined;
  cards: Card[];
  wires: Wire[];
}

const drawn = new WeakMap<JsonMap, { catalogue: Catalogue; diagram: Diagram }>();

export function drawDiagram(document: JsonMap, catalogue: Catalogue): Diagram {
  const known = drawn.get(document);
  if (known?.catalogue === catalogue) return known.diagram;
  const diagram: Diagram = { cards: new Map(), links: [], notes: notesOf(document) };
  for (const { parent, cards, wires } of new Drawing(document, catalogue).levels) {
    moveAll(cards, originOf(diagram, parent));
    for (const card of cards) diagram.cards.set(card.id, card);
    diagram.links.push(...drawLinks(cards, wires));
  }
  drawn.set(document, { catalogue, diagram });
  return diagram;
}

/** The point from which the positions in a container's body count. */
export function originOf({ cards }: Diagram, parent: string | undefined): Point {
  const frame = parent === undefined ? undefined : cards.get(parent);
  return frame ? { x: frame.x + BODY_ORIGIN.x, y: frame.y + BODY_ORIGIN.y } : { x: 0, y: 0 };
}

function moveAll(cards: Card[], by: Point): void {
  for (const card of cards) Object.assign(card, { x: card.x + by.x, y: card.y + by.y });
}

/** Places each graph in its own coordinates, innermost first, as a frame's size follows from its body. */
class Drawing {
  /** Outermost first. */
  readonly levels: Level[] = [];
  private readonly ids = new Set<string>();

  constructor(
    private readonly document: JsonMap,
    private readonly catalogue: Catalogue,
  ) {
    this.draw(document, undefined);
  }

  private draw(graph: JsonMap, parent: string | undefined): Card[] {
    const level: Level = { parent, cards: [], wires: [] };
    this.levels.push(level);
    const leaving = Map.groupBy(connectionsOf(graph), ({ from }) => from);
    const wishes = new Map<string, Point>();
    for (const node of nodesOf(graph)) {
      if (this.ids.has(node.id)) continue;
      this.ids.add(node.id);
      const card = drawCard(this.document, node, leaving.get(node.id) ?? [], this.catalogue);
      level.cards.push(Object.assign(card, { parent, isStart: graph.start === node.id }));
      const shift = card.isFrame ? this.frame(card, node) : { x: 0, y: 0 };
      const position = positionOf(this.document, node.id);
      if (position) wishes.set(node.id, { x: position[0] + shift.x, y: position[1] + shift.y });
    }
    level.wires = wiresOf(graph, level.cards);
    placeCards(level.cards, wishes, level.wires);
    return level.cards;
  }

  /** Fits a frame round its body, and tells how far it must move for the body to stay where it is. */
  private frame(card: Card, node: DocumentNode): Point {
    const body = this.draw(asMap(node.body), node.id);
    const bounds = boundsOf(body);
    moveAll(body, { x: -bounds.x, y: -bounds.y });
    Object.assign(card, framed(card, bounds), { isEmpty: body.length === 0 });
    return bounds;
  }
}

function wiresOf(graph: JsonMap, cards: Card[]): Wire[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  return connectionsOf(graph).flatMap((connection) => {
    const [source, target] = [byId.get(connection.from), byId.get(connection.to)];
    return source && target ? [{ source, route: routeOf(connection, source.routes), target }] : [];
  });
}
