// A card's size follows from its routes, so nothing has to be measured before it is laid out or routed around.

export const CARD_WIDTH = 220;
export const HEAD_HEIGHT = 60;
export const ROW_HEIGHT = 20;
export const GRID = 10;
// With these, every port is on the grid, so that a connection can be dead straight.
const ROWS_PADDING = 10;
export const COLUMN = CARD_WIDTH + 80;
/** Room round a body, in which its tracks can turn. */
const FRAME_PADDING = 50;
/** Where a body begins in its container's frame. */
export const BODY_ORIGIN: Point = { x: FRAME_PADDING, y: HEAD_HEIGHT + 40 };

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

export const rowsHeight = ({ rows }: Ports) => (rows.length ? rows.length * ROW_HEIGHT + 2 * ROWS_PADDING : 0);

/** The size of a card once it is drawn round a body. */
export const framed = (card: Box, body: Box) => ({
  width: body.width + 2 * FRAME_PADDING,
  height: card.height - HEAD_HEIGHT + BODY_ORIGIN.y + body.height + FRAME_PADDING,
});

/** Rows are at the foot of a card, however tall it is. */
export function portY({ ports, height }: { ports: Ports; height: number }, route: string): number {
  if (route === ports.head) return HEAD_HEIGHT / 2;
  const row = ports.rows.indexOf(route);
  const top = row < 0 ? height : height - rowsHeight(ports);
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

export const contains = (box: Box, point: Point) => overlaps(box, { ...point, width: 0, height: 0 });

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

export function boundsOf(boxes: Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: CARD_WIDTH, height: HEAD_HEIGHT };
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export const span = (a: Point, b: Point): Box => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

/** Along straight runs. */
export const distance = (a: Point, b: Point) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
