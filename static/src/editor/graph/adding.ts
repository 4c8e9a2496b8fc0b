import { drawCard, type Card } from "../../canvas/cards";
import type { Spot } from "../../canvas/controls";
import { linkId, originOf, type Diagram } from "../../canvas/diagram";
import { CARD_WIDTH, COLUMN, framed, type Point } from "../../canvas/geometry";
import { after, freePlace, shoved } from "../../canvas/places";
import { cardsIn } from "../../canvas/survey";
import * as edits from "../../document/edits";
import type { DocumentNode, JsonMap } from "../../document/model";
import type { Catalogue } from "../../document/routes";
import { stand, unlink } from "./drawn";

/** The spot that follows a card: on its first open route, before it if it is an end, and else into its main one. */
export function spotAfter({ links }: Diagram, card: Card): Spot {
  const { id, open, routes } = card;
  if (routes.main.length === 0) return { to: id };
  if (open.length > 0) return { from: id, route: open[0] };
  const [route] = routes.main;
  const onward = links.filter((link) => link.from === id && link.route === route);
  return { from: id, route, to: onward.length === 1 ? onward[0]?.to : undefined };
}

/** The spot at the end of a container's body. */
export function spotInside(diagram: Diagram, parent: string): Spot {
  const last = cardsIn(diagram, parent).reduce<Card | undefined>((a, b) => (a && a.x >= b.x ? a : b), undefined);
  return last ? spotAfter(diagram, last) : { parent };
}

export const parentAt = ({ cards }: Diagram, spot: Spot) =>
  (cards.get(spot.from ?? "") ?? cards.get(spot.to ?? "") ?? spot).parent;

export function addAt(document: JsonMap, diagram: Diagram, catalogue: Catalogue, node: DocumentNode, spot: Spot): void {
  const [source, target] = [diagram.cards.get(spot.from ?? ""), diagram.cards.get(spot.to ?? "")];
  const parent = parentAt(diagram, spot);
  const card = { ...drawCard(document, node, [], catalogue), parent };
  if (card.isFrame) Object.assign(card, framed(card, card));
  const others = cardsIn(diagram, parent).map((other) => ({ ...other }));
  const wish = spot.at ?? wishOf(diagram, spot, source, target) ?? originOf(diagram, parent);
  if (target && target.x >= (source?.x ?? target.x)) makeRoom(diagram, others, spot, wish.x + card.width);
  stand(document, diagram, [...others, { ...card, ...freePlace({ ...card, ...wish }, others) }]);

  const graph = edits.graphAt(document, parent);
  edits.addNode(graph, node);
  if (source && spot.route) edits.connect(graph, source.id, spot.route, node.id);
  if (target) putBefore(document, diagram, card, target, spot);
}

function wishOf({ links }: Diagram, { route }: Spot, source?: Card, target?: Card): Point | undefined {
  if (!source) return target && { x: target.x, y: target.y };
  const wish = after(source, route);
  const isInLine = target && target.x > source.x && links.filter(({ to }) => to === target.id).length === 1;
  return isInLine ? { x: wish.x, y: target.y } : wish;
}

/** Moves the spot's target, and what follows it, to the right of the new card. */
export function makeRoom({ links }: Diagram, cards: Card[], { from, to }: Spot, right: number): void {
  const target = cards.find(({ id }) => id === to) as Card;
  const by = right + COLUMN - CARD_WIDTH - target.x;
  const movable = cards.filter(({ id }) => id !== from);
  if (by > 0 && from !== to) for (const card of shoved(target, movable, links, "x", by)) card.x += by;
}

/** What led to the target now leads to the new card: one connection, or else the start, or else all of them. */
function putBefore(document: JsonMap, diagram: Diagram, card: Card, target: Card, { from, route }: Spot): void {
  const graph = edits.graphAt(document, card.parent);
  if (from && route) unlink(document, diagram, [linkId(from, route, target.id)]);
  else if (target.isStart) graph.start = card.id;
  else edits.redirect(graph, target.id, card.id);
  if (card.routes.main[0]) edits.connect(graph, card.id, card.routes.main[0], target.id);
}
