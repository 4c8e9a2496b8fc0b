// Finds places for cards that have none.

import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import type { Connection, Position } from "../document/model";
import { CARD_WIDTH, grown, HEAD_HEIGHT, overlaps, snap, type Box } from "./geometry";

export const COLUMN = CARD_WIDTH + 80;
const GAP = 50;
const BAND_GAP = 90;
const FEWEST_COLUMNS = 4;
const SCREEN_SHAPE = 1.6;

/**
 * Left to right, with a card's earlier connections above its later ones. A long flow wraps into bands, like text, so
 * that it fits a screen at a readable size.
 */
export function arrange(heights: Map<string, number>, connections: Connection[]): Map<string, Position> {
  const cards = ranked(heights, connections);
  const columns = Math.max(...cards.map(({ column }) => column)) + 1;
  const depth = Math.max(...cards.map(({ bottom }) => bottom)) + BAND_GAP;
  const bestWidth = Math.max(FEWEST_COLUMNS, Math.sqrt((SCREEN_SHAPE * columns * depth) / COLUMN));
  const perBand = Math.ceil(columns / Math.max(1, Math.round(columns / bestWidth)));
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
  graph.setGraph({ rankdir: "LR", align: "UL", nodesep: GAP, edgesep: GAP });
  // Only heads are laid out, so that they line up. Ids are the user's, and some, such as "constructor", upset dagre.
  for (const id of heights.keys()) graph.setNode(`n${id}`, { width: CARD_WIDTH, height: HEAD_HEIGHT });
  // Dagre puts the last connection on top.
  for (const { from, to } of connections.toReversed()) graph.setEdge(`n${from}`, `n${to}`, {});
  layout(graph);
  const placed = [...heights].map(([id, height]) => ({ x: 0, y: 0, ...graph.node(`n${id}`), id, height }));
  const columns = Map.groupBy(
    placed.sort((a, b) => a.x - b.x || a.y - b.y),
    ({ x }) => x,
  );
  return [...columns.values()].flatMap((cards, column) => {
    let bottom = -Infinity;
    return cards.map(({ id, y, height }) => {
      const top = Math.max(y, bottom + GAP);
      bottom = top + height;
      return { id, column, top, bottom };
    });
  });
}

/** The first place at or below the wished one where a card is clear of the others. */
export function freePlace([x, y]: Position, height: number, others: Box[]): Position {
  const box = { x: snap(x), y: snap(y), width: CARD_WIDTH, height };
  const inColumn = others.filter((other) => Math.abs(other.x - box.x) < COLUMN);
  while (inColumn.some((other) => overlaps(grown(box, GAP - 10), other))) box.y += 20;
  return [box.x, box.y];
}
