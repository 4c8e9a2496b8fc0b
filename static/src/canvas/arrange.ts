// Finds places for cards that have none.

import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import type { Connection, Position } from "../document/model";
import { CARD_WIDTH, grown, HEAD_HEIGHT, overlaps, snap, type Box } from "./geometry";

export const COLUMN = CARD_WIDTH + 80;
const GAP = 50;
const BAND_GAP = 90;
const FEWEST_COLUMNS = 4;
const SCREEN_SHAPE = 1.6;

/** Left to right. A long flow wraps into bands, like text, so that it fits a screen at a readable size. */
export function arrange(heights: Map<string, number>, connections: Connection[]): Map<string, Position> {
  const cards = ranked(heights, connections);
  const columns = Math.max(...cards.map(({ column }) => column)) + 1;
  const depth = Math.max(...cards.map(({ bottom }) => bottom)) + BAND_GAP;
  const perBand = Math.max(FEWEST_COLUMNS, Math.round(Math.sqrt((SCREEN_SHAPE * columns * depth) / COLUMN)));
  const positions = new Map<string, Position>();
  let y = 0;
  for (let first = 0; first < columns; first += perBand) {
    const band = cards.filter(({ column }) => first <= column && column < first + perBand);
    const shift = y - Math.min(...band.map(({ top }) => top));
    for (const { id, column, top } of band) positions.set(id, [(column - first) * COLUMN, snap(top + shift)]);
    y = Math.max(...band.map(({ bottom }) => bottom)) + shift + BAND_GAP;
  }
  return positions;
}

function ranked(heights: Map<string, number>, connections: Connection[]) {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", align: "UL", nodesep: GAP, edgesep: GAP / 2 });
  // Equal heights line up the heads, where most connections enter and leave.
  const height = Math.min(Math.max(...heights.values()), 2 * HEAD_HEIGHT);
  // Ids are the user's, and some, such as "constructor", would upset dagre.
  for (const [id, own] of heights) graph.setNode(`n${id}`, { width: CARD_WIDTH, height: Math.max(own, height) });
  for (const { from, to } of connections) graph.setEdge(`n${from}`, `n${to}`, {});
  layout(graph);
  const placed = [...heights].map(([id, own]) => ({ x: 0, y: 0, ...graph.node(`n${id}`), id, own }));
  const xs = [...new Set(placed.map(({ x }) => x))].sort((a, b) => a - b);
  return placed.map(({ id, x, y, height, own }) => {
    const top = y - height / 2;
    return { id, column: xs.indexOf(x), top, bottom: top + own };
  });
}

/** The first place at or below the wished one where a card is clear of the others. */
export function freePlace([x, y]: Position, height: number, others: Box[]): Position {
  const box = { x: snap(x), y: snap(y), width: CARD_WIDTH, height };
  const inColumn = others.filter((other) => Math.abs(other.x - box.x) < COLUMN);
  while (inColumn.some((other) => overlaps(grown(box, GAP - 10), other))) box.y += 20;
  return [box.x, box.y];
}
