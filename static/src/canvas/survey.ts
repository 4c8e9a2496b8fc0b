// Questions about what is where in a diagram.

import type { Note } from "../document/notes";
import type { Card } from "./cards";
import type { Diagram } from "./diagram";
import { contains, HEAD_HEIGHT, type Point } from "./geometry";

export const cardsOf = ({ cards }: Diagram, ids: string[]) => ids.flatMap((id) => cards.get(id) ?? []);

export const cardsIn = ({ cards }: Diagram, parent: string | undefined) =>
  [...cards.values()].filter((card) => card.parent === parent);

/** A card and the containers round it, innermost first. */
export function lineage(diagram: Diagram, id: string | undefined): Card[] {
  const card = id === undefined ? undefined : diagram.cards.get(id);
  return card ? [card, ...lineage(diagram, card.parent)] : [];
}

/** Leaves out the cards that come with their container anyway. */
export function outermost(diagram: Diagram, ids: string[]): Card[] {
  const chosen = new Set(ids);
  return cardsOf(diagram, ids).filter(({ parent }) => !lineage(diagram, parent).some(({ id }) => chosen.has(id)));
}

/** The innermost. */
export const cardAt = ({ cards }: Diagram, point: Point) =>
  [...cards.values()].findLast((card) => contains(card, point));

/** The innermost container whose body would take what is put here. */
export function containerAt(diagram: Diagram, point: Point, except: string[] = []): string | undefined {
  const isExcepted = (id: string) => lineage(diagram, id).some((card) => except.includes(card.id));
  return [...diagram.cards.values()].findLast((card) => card.isFrame && contains(card, point) && !isExcepted(card.id))
    ?.id;
}

/**
 * The body in which dragged cards would land. Those still connected to others in their body do not leave it: dragging
 * them past its edge makes the frame larger.
 */
export function landingOf(diagram: Diagram, ids: string[], pointer: Point): string | undefined {
  const cards = outermost(diagram, ids);
  const home = cards[0]?.parent;
  if (cards.length === 0 || cards.some(({ parent }) => parent !== home)) return home;
  const under = containerAt(diagram, pointer, ids);
  const leaves = home !== undefined && !lineage(diagram, under).some(({ id }) => id === home);
  const isTied = () => diagram.links.some(({ from, to }) => ids.includes(from) !== ids.includes(to));
  return leaves && isTied() ? home : under;
}

/** The nearest card in a direction, of which one part is 0 and the other 1 or -1. */
export function neighbour({ cards, links }: Diagram, from: Card, direction: Point): Card | undefined {
  const costOf = (card: Card) => {
    const [dx, dy] = [card.x - from.x, card.y - from.y];
    const along = dx * direction.x + dy * direction.y;
    return along < HEAD_HEIGHT / 3 ? Infinity : along + 3 * Math.abs(dx * direction.y + dy * direction.x);
  };
  const all = [...cards.values()];
  const costs = all.map(costOf);
  const least = Math.min(...costs);
  if (least < Infinity) return all[costs.indexOf(least)];
  // At the end of a row, the flow goes on in the next.
  if (direction.x > 0) return cards.get(links.find((link) => link.from === from.id)?.to ?? "");
  return direction.x < 0 ? cards.get(links.find((link) => link.to === from.id)?.from ?? "") : undefined;
}

/** The cards and notes among these ids. */
export const boxesOf = (diagram: Diagram, ids: string[]): (Card | Note)[] => [
  ...cardsOf(diagram, ids),
  ...diagram.notes.filter(({ id }) => ids.includes(id)),
];
