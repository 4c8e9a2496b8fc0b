// The way through cards that stand so thickly that no simple track avoids them.

import { contains, distance, grown, overlaps, span, type Box, type Point } from "./geometry";

const CLEARANCE = 9;
const BEND = 60;
const SEARCH_AROUND = 500;
const MOST_STEPS = 4000;
const HEADINGS = [
  [1, 0],
  [0, 1],
  [0, -1],
  [-1, 0],
] as const;

interface Step extends Point {
  heading: number;
  cost: number;
  /** The cost so far and the least that is to come. */
  hope: number;
  before?: Step;
}

/** A* along the lines that pass the cards' sides. Gives nothing if an end is walled in or the way is too long to find. */
export function windingTrack(from: Point, to: Point, cards: Box[]): Point[] | undefined {
  const area = grown(span(from, to), SEARCH_AROUND);
  const walls = cards.filter((card) => overlaps(card, area)).map((card) => grown(card, CLEARANCE));
  const start = { x: from.x + CLEARANCE, y: from.y };
  const goal = { x: to.x - CLEARANCE, y: to.y };
  if (walls.some((wall) => contains(wall, start) || contains(wall, goal))) return undefined;
  const xs = lines([start.x, goal.x, ...walls.flatMap(({ x, width }) => [x, x + width])]);
  const ys = lines([start.y, goal.y, ...walls.flatMap(({ y, height }) => [y, y + height])]);
  const waiting: Step[] = [{ ...start, heading: 0, cost: 0, hope: 0 }];
  const seen = new Set<string>();
  for (let step = waiting.pop(); step && seen.size < MOST_STEPS; step = waiting.pop()) {
    if (distance(step, goal) === 0) return corners([from, ...trailOf(step), to]);
    if (seen.size === seen.add(`${step.x} ${step.y} ${step.heading}`).size) continue;
    for (const [heading, [dx, dy]] of HEADINGS.entries()) {
      const [x, y] = [xs[xs.indexOf(step.x) + dx], ys[ys.indexOf(step.y) + dy]];
      if (x === undefined || y === undefined) continue;
      const run = span(step, { x, y });
      if (walls.some((wall) => overlaps(wall, run))) continue;
      const cost = step.cost + run.width + run.height + (heading === step.heading ? 0 : BEND);
      const next = { x, y, heading, cost, hope: cost + distance({ x, y }, goal), before: step };
      waiting.splice(waiting.findLastIndex(({ hope }) => hope >= next.hope) + 1, 0, next);
    }
  }
  return undefined;
}

const lines = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

const trailOf = ({ x, y, before }: Step): Point[] => [...(before ? trailOf(before) : []), { x, y }];

const corners = (points: Point[]) =>
  points.filter((_, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    return !before || !after || (before.x !== after.x && before.y !== after.y);
  });
