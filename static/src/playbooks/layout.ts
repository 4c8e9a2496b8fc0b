// From cells to pixels. A line that cannot go straight keeps to the gaps between rows and columns, so it meets no card.

import type { Box, Point } from "../canvas/geometry";
import type { Cell, Way } from "./grid";

const CARD = { width: 236, height: 110 };
const DIAMOND = { width: 220, height: 168 };
const PILL = { width: 68, height: 30 };
const COLUMN_GAP = 72;
const ROW_GAP = 64;
const LANE = 16;
/** From the right of a column to where lines turn: those that leave it, and those that enter the next. */
const TURNS = { out: 40, in: 54 };

export interface Track {
  way: Way;
  points: Point[];
}

export interface Layout {
  boxes: Map<Cell, Box>;
  tracks: Track[];
}

/** `heights` are those of the cards that have been measured, by id. */
export function layOut(cells: Cell[], heights: ReadonlyMap<string, number>): Layout {
  const sizeOf = ({ id, step }: Cell) =>
    !step ? PILL : step.type === "conditional" ? DIAMOND : { ...CARD, height: heights.get(id) ?? CARD.height };
  const ways = cells.flatMap(({ out }) => out);
  const lanes = lanesFor(ways.filter(isBlockedAmong(cells)));
  const [widths, depths, lanesUnder] = [[], [], []] as [number[], number[], number[]];
  for (const cell of cells) {
    widths[cell.column] = Math.max(widths[cell.column] ?? 0, sizeOf(cell).width);
    depths[cell.row] = Math.max(depths[cell.row] ?? 0, sizeOf(cell).height);
  }
  for (const [{ from }, lane] of lanes) lanesUnder[from.row] = Math.max(lanesUnder[from.row] ?? 0, lane + 1);
  const left = starts(widths, () => COLUMN_GAP);
  const top = starts(depths, (row) => ROW_GAP + LANE * (lanesUnder[row] ?? 0));

  function boxOf(cell: Cell): Box {
    const size = sizeOf(cell);
    return { ...size, x: left(cell.column), y: top(cell.row) + ((depths[cell.row] ?? 0) - size.height) / 2 };
  }

  function pointsOf(way: Way): Point[] {
    const [from, to, lane] = [boxOf(way.from), boxOf(way.to), lanes.get(way)];
    const isDown = way.route === "false";
    const start = { x: from.x + from.width / (isDown ? 2 : 1), y: from.y + from.height / (isDown ? 1 : 2) };
    const end = { x: to.x, y: to.y + to.height / 2 };
    const entry = to.x - COLUMN_GAP + TURNS.in;
    const arrivingFrom = (y: number) => [{ x: entry, y }, { x: entry, y: end.y }, end];
    if (lane === undefined && isDown) return [start, { x: start.x, y: end.y }, end];
    if (lane === undefined) return way.from.row === way.to.row ? [start, end] : [start, ...arrivingFrom(start.y)];
    const y = top(way.from.row) + (depths[way.from.row] ?? 0) + ROW_GAP * 0.75 + LANE * lane;
    const x = isDown ? start.x : left(way.from.column + 1) - COLUMN_GAP + TURNS.out;
    return [start, ...(isDown ? [] : [{ x, y: start.y }]), { x, y }, ...arrivingFrom(y)];
  }

  const boxes = new Map(cells.map((cell) => [cell, boxOf(cell)]));
  return { boxes, tracks: ways.map((way) => ({ way, points: pointsOf(way) })) };
}

function starts(sizes: number[], gapAfter: (index: number) => number): (index: number) => number {
  const sums = [0];
  for (const [index, size = 0] of [...sizes].entries()) sums.push((sums[index] ?? 0) + size + gapAfter(index));
  return (index) => sums[index] ?? 0;
}

function isBlockedAmong(cells: Cell[]): (way: Way) => boolean {
  const [rows, columns] = [Map.groupBy(cells, ({ row }) => row), Map.groupBy(cells, ({ column }) => column)];
  return ({ from, route, to, isBack }) => {
    const isCrossed = (row: number) =>
      !!rows.get(row)?.some(({ column }) => from.column < column && column < to.column);
    if (isBack || route !== "false") return isBack || isCrossed(from.row);
    const isCovered = columns.get(from.column)?.some(({ row }) => from.row < row && row <= to.row);
    return to.row <= from.row || !!isCovered || isCrossed(to.row);
  };
}

/** Under its own row, each gets the nearest lane that is free for its whole length. Short ones choose first. */
function lanesFor(ways: Way[]): Map<Way, number> {
  const spans = ways.map((way) => {
    const columns = [way.from.column, way.to.column];
    return { way, first: Math.min(...columns), last: Math.max(...columns), lane: -1 };
  });
  for (const span of spans.toSorted((a, b) => a.last - a.first - (b.last - b.first))) {
    const beside = spans.filter(
      ({ way, first, last }) => way.from.row === span.way.from.row && first <= span.last && span.first <= last,
    );
    const used = new Set(beside.map(({ lane }) => lane));
    while (used.has(span.lane)) span.lane++;
  }
  return new Map(spans.map(({ way, lane }) => [way, lane]));
}
