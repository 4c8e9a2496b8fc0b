// Lays out a graph that has no positions.

import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import { CARD_WIDTH, COLUMN, HEAD_HEIGHT, snap, type Point } from "./geometry";

const GAP = 50;
const COLUMN_GAP = COLUMN - CARD_WIDTH;
const BAND_GAP = 90;
const NARROWEST_BAND = 4 * COLUMN;
const SCREEN_SHAPE = 1.6;

interface Size {
  id: string;
  width: number;
  height: number;
}

interface Tie {
  from: string;
  to: string;
  /** How far below the source's top the target belongs, at the least. */
  drop?: number;
}

type Column = (Size & { top: number })[];

/**
 * Left to right, with a card's earlier connections above its later ones. A long flow wraps into bands, like text, so
 * that it fits a screen at a readable size.
 */
export function arrange(cards: Size[], connections: Tie[]): Map<string, Point> {
  const positions = new Map<string, Point>();
  let y = 0;
  for (const band of bandsOf(ranked(cards, connections))) {
    const shift = y - Math.min(...band.flat().map(({ top }) => top));
    let x = 0;
    for (const column of band) {
      for (const { id, top } of column) positions.set(id, { x, y: snap(top + shift) });
      x += widthOf(column);
    }
    y = bottomOf(band) + shift + BAND_GAP;
  }
  return positions;
}

const widthOf = (column: Column) => snap(Math.max(...column.map(({ width }) => width)) + COLUMN_GAP);
const bottomOf = (columns: Column[]) => Math.max(...columns.flat().map(({ top, height }) => top + height));

function bandsOf(columns: Column[]): Column[][] {
  const length = columns.reduce((sum, column) => sum + widthOf(column), 0);
  const best = Math.max(NARROWEST_BAND, Math.sqrt(SCREEN_SHAPE * length * (bottomOf(columns) + BAND_GAP)));
  const width = length / Math.max(1, Math.round(length / best));
  let x = 0;
  const bands = Map.groupBy(columns, (column) => {
    x += widthOf(column);
    return Math.ceil((x - widthOf(column) / 2) / width);
  });
  return [...bands.values()];
}

function ranked(cards: Size[], connections: Tie[]): Column[] {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", align: "UL", nodesep: GAP, edgesep: GAP });
  // Only heads are laid out, so that they line up. Ids are the user's, and some, such as "constructor", upset dagre.
  for (const { id } of cards) graph.setNode(`n${id}`, { width: CARD_WIDTH, height: HEAD_HEIGHT });
  // Dagre puts the last connection on top.
  for (const { from, to } of connections.toReversed()) graph.setEdge(`n${from}`, `n${to}`, {});
  layout(graph);
  const placed = cards.map((card) => ({ x: 0, y: 0, ...graph.node(`n${card.id}`), ...card }));
  const columns = Map.groupBy(
    placed.sort((a, b) => a.x - b.x || a.y - b.y),
    ({ x }) => x,
  );
  return stacked([...columns.values()], connections);
}

/** Gives cards their real heights. One that is pushed down takes what follows it along, so that rows stay straight. */
function stacked(columns: (Size & Point)[][], connections: Tie[]): Column[] {
  const arriving = Map.groupBy(connections, ({ to }) => to);
  const done = new Map<string, { y: number; top: number }>();
  return columns.map((column) => {
    let bottom = -Infinity;
    return column.map((card) => {
      const wishes = (arriving.get(card.id) ?? []).flatMap(({ from, drop = -Infinity }) => {
        const source = done.get(from);
        return source ? [source.top + Math.max(card.y - source.y, drop)] : [];
      });
      const top = Math.max(wishes.length > 0 ? Math.min(...wishes) : card.y, bottom + GAP);
      bottom = top + card.height;
      done.set(card.id, { y: card.y, top });
      return { ...card, top };
    });
  });
}
