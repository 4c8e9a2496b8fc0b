// Lays each connection as a track of straight runs that goes round cards, and beside other tracks rather than on them.

import { distance, grown, overlaps, span, type Box, type Point } from "./geometry";
import { windingTrack } from "./maze";

const CLEARANCE = 20;
const SPACING = 12;
const CORNER = 12;
const SEARCH_AROUND = 240;
const MOST_CHOICES = 10;
const COST = { card: 10_000, grazedCard: 500, sharedRun: 400, crossing: 150, bend: 30 };

interface Run extends Box {
  /** Tracks with the same end may share a run, as they merge or fork there. */
  ends: [string, string];
}

/** The corners of a track for each pair of ends. Short tracks are laid first, as long ones have more ways round. */
export function layTracks(cards: Box[], ends: { start: Point; end: Point }[]): Point[][] {
  const yard = new Yard(cards);
  const shortFirst = ends.toSorted((a, b) => distance(a.start, a.end) - distance(b.start, b.end));
  const tracks = new Map(shortFirst.map((pair) => [pair, yard.lay(pair.start, pair.end)]));
  return ends.map((pair) => tracks.get(pair) ?? []);
}

class Yard {
  private readonly runs: Run[] = [];

  constructor(private readonly cards: Box[]) {}

  /** From the right side of one card to the left side of another. */
  lay(from: Point, to: Point): Point[] {
    const area = grown(span(from, to), SEARCH_AROUND);
    const cards = this.cards.filter((card) => overlaps(card, area));
    const ends: Run["ends"] = [`${from.x} ${from.y}`, `${to.x} ${to.y}`];
    const others = this.runs.filter((run) => overlaps(run, area) && run.ends[0] !== ends[0] && run.ends[1] !== ends[1]);
    const costOf = (track: Point[]) => cost(track, cards, others);
    let best = cheapest(directTracks(from, to), costOf);
    if (!best || costOf(best) >= COST.card) best = detour(from, to, cards, costOf);
    if (runsOf(best).some((run) => this.cards.some((card) => overlaps(run, card)))) {
      best = windingTrack(from, to, this.cards) ?? best;
    }
    this.runs.push(...runsOf(best).map((run) => ({ ...run, ends })));
    return best;
  }
}

type Costing = (track: Point[]) => number;

function directTracks(from: Point, to: Point): Point[][] {
  if (to.x - from.x < CLEARANCE) return [];
  if (from.y === to.y) return [[from, to]];
  const middle = (from.x + to.x) / 2;
  const turns = [middle, middle - SPACING, middle + SPACING, to.x - CLEARANCE, from.x + CLEARANCE];
  return turns.filter((x) => from.x < x && x < to.x).map((x) => [from, { x, y: from.y }, { x, y: to.y }, to]);
}

/** Out to the right, along a lane between the cards, and in from the left. */
function detour(from: Point, to: Point, cards: Box[], costOf: Costing): Point[] {
  const offsets = [CLEARANCE, CLEARANCE + SPACING, CLEARANCE + 2 * SPACING];
  const exits = nearest(from.x, [from.x, ...cards.map(({ x, width }) => x + width)], (x) => x >= from.x);
  const entries = nearest(to.x, [to.x, ...cards.map(({ x }) => x)], (x) => x <= to.x);
  const lanes = cards.flatMap(({ y, height }) => offsets.slice(1).flatMap((gap) => [y + height + gap, y - gap]));
  const lanesTried = [from.y, to.y].flatMap((end) => nearest(end, lanes, () => true));
  const tracks = [...new Set(lanesTried)].map((y) => {
    const outs = exits.slice(0, 3).flatMap((x) => offsets.map((gap) => x + gap));
    const ins = entries.slice(0, 3).flatMap((x) => offsets.map((gap) => x - gap));
    const leaving = outs.map((x) => [from, { x, y: from.y }, { x, y }]);
    const arriving = ins.map((x) => [{ x, y }, { x, y: to.y }, to]);
    return [...(cheapest(leaving, costOf) ?? []), ...(cheapest(arriving, costOf) ?? [])];
  });
  return cheapest(tracks, costOf) ?? [from, to];
}

function nearest(to: number, values: number[], allowed: (value: number) => boolean): number[] {
  const byDistance = [...new Set(values)].filter(allowed).sort((a, b) => Math.abs(a - to) - Math.abs(b - to));
  return byDistance.slice(0, MOST_CHOICES);
}

function cheapest(tracks: Point[][], costOf: Costing): Point[] | undefined {
  const costs = tracks.map(costOf);
  return tracks[costs.indexOf(Math.min(...costs))];
}

function cost(track: Point[], cards: Box[], others: Run[]): number {
  let total = 0;
  for (const run of runsOf(track)) {
    total += run.width + run.height + COST.bend;
    const reach = grown(run, CLEARANCE - 2);
    for (const card of cards) {
      if (overlaps(reach, card)) total += overlaps(run, card) ? COST.card : COST.grazedCard;
    }
    for (const other of others) {
      if (!overlaps(reach, other)) continue;
      if (liesOn(run, other)) total += COST.sharedRun;
      else if (overlaps(run, other)) total += COST.crossing;
    }
  }
  return total;
}

const liesOn = (a: Box, b: Box) => (a.width === 0) === (b.width === 0) && overlaps(grown(a, SPACING - 1), b);

const runsOf = (track: Point[]) => track.slice(1).map((point, index) => span(track[index] ?? point, point));

/** As an SVG path. */
export function rounded(track: Point[]): string {
  const steps = track.map((point, index) => {
    const [before, after] = [track[index - 1], track[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point.x} ${point.y}`;
    const radius = Math.min(CORNER, distance(before, point) / 2, distance(point, after) / 2);
    const [into, out] = [towards(point, before, radius), towards(point, after, radius)];
    return `L${into.x} ${into.y}Q${point.x} ${point.y} ${out.x} ${out.y}`;
  });
  return steps.join("");
}

export function halfway(track: Point[]): Point {
  const legs = track.slice(1).map((to, index) => ({ from: track[index] ?? to, to }));
  let left = legs.reduce((sum, { from, to }) => sum + distance(from, to), 0) / 2;
  for (const { from, to } of legs) {
    if (left <= distance(from, to)) return towards(from, to, left);
    left -= distance(from, to);
  }
  return { x: 0, y: 0 };
}

const towards = (from: Point, to: Point, by: number): Point => ({
  x: from.x + Math.sign(to.x - from.x) * by,
  y: from.y + Math.sign(to.y - from.y) * by,
});
