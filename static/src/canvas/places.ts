// Where the cards of one graph stand. Cards and wishes are in the same coordinates.

import { arrange } from "./arrange";
import type { Card } from "./cards";
import { boundsOf, CARD_WIDTH, COLUMN, grown, HEAD_HEIGHT, overlaps, portY, snap } from "./geometry";
import type { Box, Point } from "./geometry";
import type { Wire } from "./links";
import { remembered } from "./remember";

const CLEAR = 40;
const GAPS = { x: COLUMN - CARD_WIDTH, y: 60 };
const SIZES = { x: "width", y: "height" } as const;
const arrangeOnce = remembered(arrange);

/** Cards without a wish are put near those that they are connected to, and move no others. */
export function placeCards(cards: Card[], wishes: Map<string, Point>, wires: Wire[]): void {
  const wished = wishes.size > 0 || cards.length === 0 ? wishes : arranged(cards, wires);
  const placed = new Set(cards.filter(({ id }) => wished.has(id)));
  for (const card of placed) Object.assign(card, wished.get(card.id));
  const waiting = new Set(cards.filter((card) => !placed.has(card)));
  for (const first of waiting) {
    // A set's iterator never comes back, so this goes on until its first member has had its turn.
    while (waiting.has(first)) {
      const [card, wish] = nextToPlace(waiting, placed, wires) ?? [first, below([...placed])];
      Object.assign(card, freePlace({ ...card, ...wish }, [...placed]));
      placed.add(card);
      waiting.delete(card);
    }
  }
  for (const frame of cards.filter(({ isFrame }) => isFrame)) clearFrame(frame, cards, wires);
}

function arranged(cards: Card[], wires: Wire[]): Map<string, Point> {
  // The layout breaks cycles from the first node that it is given.
  const startFirst = cards.toSorted((a, b) => Number(b.isStart) - Number(a.isStart));
  const topFirst = wires.toSorted((a, b) => portY(a.source, a.route) - portY(b.source, b.route));
  return arrangeOnce(
    startFirst.map(({ id, width, height }) => ({ id, width, height })),
    topFirst.map(({ source, route, target }) => {
      const leavesFoot = source.isFrame && route !== source.ports.head;
      return { from: source.id, to: target.id, drop: leavesFoot ? after(source, route).y - source.y : undefined };
    }),
  );
}

function nextToPlace(waiting: Set<Card>, placed: Set<Card>, wires: Wire[]): [Card, Point] | undefined {
  const onward = wires.find(({ source, target }) => placed.has(source) && waiting.has(target));
  if (onward) return [onward.target, after(onward.source, onward.route)];
  const back = wires.find(({ source, target }) => waiting.has(source) && placed.has(target));
  return back && [back.source, { x: back.target.x - back.source.width - GAPS.x, y: back.target.y }];
}

export function below(boxes: Box[]): Point {
  const { x, y, height } = boundsOf(boxes);
  return { x, y: y + height + GAPS.y };
}

/** The first route goes on in the same row, and the others lead below it. */
export function after(card: Card, route: string | undefined): Point {
  const drop = route === undefined || route === card.routes.main[0] ? 0 : portY(card, route) - HEAD_HEIGHT / 2;
  return { x: card.x + card.width + GAPS.x, y: card.y + drop };
}

/** The first place at or below the wished one where a box is clear of the others. */
export function freePlace(wish: Box, others: Box[]): Point {
  const box = { ...wish, x: snap(wish.x), y: snap(wish.y) };
  for (const other of others.toSorted((a, b) => a.y - b.y)) {
    if (overlaps(grown(box, CLEAR), other)) box.y = Math.ceil((other.y + other.height + CLEAR) / 10) * 10;
  }
  return { x: box.x, y: box.y };
}

/** A card that lay on a frame would seem to be in it, so one of the two gives way. */
function clearFrame(frame: Card, cards: Card[], wires: Wire[]): void {
  for (const other of cards) {
    if (other === frame || !overlaps(grown(frame, CLEAR / 2), other)) continue;
    const ways = (["x", "y"] as const).map((axis) => {
      const [stays, goes] = frame[axis] <= other[axis] ? [frame, other] : [other, frame];
      return { axis, stays, goes, by: snap(stays[axis] + stays[SIZES[axis]] + GAPS[axis] - goes[axis]) };
    });
    const inOneRow = Math.abs(frame.y - other.y) < 2 * HEAD_HEIGHT;
    const { axis, stays, goes, by } = ways.reduce((across, down) => (inOneRow || across.by <= down.by ? across : down));
    const movable = cards.filter((card) => card !== stays);
    const ties = wires.map(({ source, target }) => ({ from: source.id, to: target.id }));
    for (const card of shoved(goes, movable, ties, axis, by)) card[axis] += by;
  }
}

/** A card and all that must move with it: what stands in its way, and what follows it further on. */
export function shoved(first: Card, cards: Card[], ties: { from: string; to: string }[], axis: "x" | "y", by: number) {
  const arriving = Map.groupBy(ties, ({ to }) => to);
  const moving = new Map([[first.id, first]]);
  const sweep = (card: Card) => grown({ ...card, [SIZES[axis]]: card[SIZES[axis]] + by }, CLEAR);
  for (const card of cards.filter((card) => card[axis] >= first[axis]).sort((a, b) => a[axis] - b[axis])) {
    const follows = axis === "x" && arriving.get(card.id)?.some(({ from }) => moving.has(from));
    if (follows || [...moving.values()].some((mover) => overlaps(sweep(mover), card))) moving.set(card.id, card);
  }
  return [...moving.values()];
}
