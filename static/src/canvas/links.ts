import type { Card } from "./cards";
import { HEAD_HEIGHT, portY, type Point } from "./geometry";
import { remembered } from "./remember";
import { halfway, layTracks, rounded } from "./tracks";

/** A connection whose two ends exist. */
export interface Wire {
  source: Card;
  route: string;
  target: Card;
}

export interface Link {
  id: string;
  from: string;
  route: string;
  to: string;
  /** It leads back into a cycle. */
  isBack: boolean;
  start: Point;
  end: Point;
  middle: Point;
  path: string;
}

export const linkId = (from: string, route: string, to: string) => `${from}:${route}:${to}`;

const layOnce = remembered(layTracks);

/** The links of one graph, once its cards are placed. */
export function drawLinks(cards: Card[], wires: Wire[]): Link[] {
  const back = backWires(cards, wires);
  const links = wires.map((wire) => {
    const { source, route, target } = wire;
    const start = { x: source.x + source.width, y: source.y + portY(source, route) };
    const end = { x: target.x, y: target.y + HEAD_HEIGHT / 2 };
    const id = linkId(source.id, route, target.id);
    return { id, from: source.id, route, to: target.id, isBack: back.has(wire), start, end };
  });
  const unique = [...new Map(links.map((link) => [link.id, link])).values()];
  const tracks = layOnce(
    cards.map(({ x, y, width, height }) => ({ x, y, width, height })),
    unique.map(({ start, end }) => ({ start, end })),
  );
  return unique.map((link, index) => {
    const track = tracks[index] ?? [];
    return { ...link, path: rounded(track), middle: halfway(track) };
  });
}

function backWires(cards: Card[], wires: Wire[]): Set<Wire> {
  const leaving = Map.groupBy(wires, ({ source }) => source);
  const back = new Set<Wire>();
  const stack = cards.filter(({ isStart }) => isStart);
  const seen = new Set(stack);
  const trail = new Map(stack.map((start) => [start, (leaving.get(start) ?? []).values()]));
  for (let card = stack.at(-1); card; card = stack.at(-1)) {
    const wire = trail.get(card)?.next().value;
    if (!wire) {
      trail.delete(card);
      stack.pop();
    } else if (trail.has(wire.target)) {
      back.add(wire);
    } else if (!seen.has(wire.target)) {
      seen.add(wire.target);
      trail.set(wire.target, (leaving.get(wire.target) ?? []).values());
      stack.push(wire.target);
    }
  }
  return back;
}
