// A card's size follows from its routes, so nothing has to be measured before it is laid out or routed around.

export const CARD_WIDTH = 220;
export const HEAD_HEIGHT = 60;
export const ROW_HEIGHT = 24;
export const GRID = 10;
const ROWS_PADDING = 4;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** Where a card's routes leave it. */
export interface Ports {
  /** A lone main route leaves from the head, with no label. */
  head: string | undefined;
  rows: string[];
  /** Optional routes that are not connected, offered below a selected card. */
  spare: string[];
}

export const cardHeight = ({ rows }: Ports) =>
  HEAD_HEIGHT + (rows.length ? rows.length * ROW_HEIGHT + 2 * ROWS_PADDING : 0);

export function portY(ports: Ports, route: string): number {
  if (route === ports.head) return HEAD_HEIGHT / 2;
  const row = ports.rows.indexOf(route);
  const top = row < 0 ? cardHeight(ports) : HEAD_HEIGHT;
  return top + ROWS_PADDING + ((row < 0 ? ports.spare.indexOf(route) : row) + 0.5) * ROW_HEIGHT;
}

export const overlaps = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const grown = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

export const snap = (value: number) => Math.round(value / GRID) * GRID;
