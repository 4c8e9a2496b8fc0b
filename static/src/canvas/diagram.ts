// What the canvas draws, derived from a document.

import type { NodeType } from "../api/types";
import {
  connectionsOf,
  labelOf,
  nodesOf,
  positionOf,
  type Connection,
  type DocumentNode,
  type JsonMap,
  type Position,
} from "../document/model";
import { routeOf, routesOf, type Catalogue, type Routes } from "../document/routes";
import { arrange, COLUMN, freePlace } from "./arrange";
import { CARD_WIDTH, cardHeight, HEAD_HEIGHT, portY, type Box, type Point, type Ports } from "./geometry";
import { detailOf } from "./summary";
import { layTracks } from "./tracks";

export interface Card extends Box {
  id: string;
  label: string;
  detail: string;
  typeName: string;
  type: NodeType | undefined;
  isStart: boolean;
  ports: Ports;
  routes: Routes;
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
  path: string;
}

export interface Diagram {
  cards: Map<string, Card>;
  links: Link[];
}

export const linkId = (from: string, route: string, to: string) => `${from}:${route}:${to}`;

export function drawDiagram(document: JsonMap, catalogue: Catalogue): Diagram {
  const nodes = new Map(nodesOf(document).map((node) => [node.id, node]));
  const connections = connectionsOf(document).filter(({ from, to }) => nodes.has(from) && nodes.has(to));
  const leaving = Map.groupBy(connections, ({ from }) => from);
  const cards = new Map<string, Card>();
  for (const [id, node] of nodes) cards.set(id, drawCard(document, node, leaving.get(id) ?? [], catalogue));
  placeCards(document, cards, connections);
  return { cards, links: drawLinks(cards, connections, backConnections(document.start as string, leaving)) };
}

function drawCard(document: JsonMap, node: DocumentNode, leaving: Connection[], catalogue: Catalogue): Card {
  const routes = routesOf(document, node, catalogue);
  const ports = portsOf(routes, new Set(leaving.map((connection) => routeOf(connection, routes))));
  return {
    id: node.id,
    label: labelOf(node),
    detail: detailOf(document, node),
    typeName: node.type,
    type: catalogue.types.get(node.type),
    isStart: document.start === node.id,
    ports,
    routes,
    x: 0,
    y: 0,
    width: CARD_WIDTH,
    height: cardHeight(ports),
  };
}

/** A connected route gets a port even if the node has no such route, so that the mistake can be seen and removed. */
function portsOf({ main, optional }: Routes, connected: Set<string>): Ports {
  const head = main.length === 1 ? main[0] : undefined;
  const shown = new Set([...main, ...optional.filter((route) => connected.has(route)), ...connected]);
  const rows = [...shown].filter((route) => route !== head);
  return { head, rows, spare: optional.filter((route) => !shown.has(route)) };
}

function placeCards(document: JsonMap, cards: Map<string, Card>, connections: Connection[]): void {
  const all = [...cards.values()];
  const moveTo = (card: Card, [x, y]: Position = [0, 0]) => Object.assign(card, { x, y });
  const placed = all
    .filter(({ id }) => positionOf(document, id))
    .map((card) => moveTo(card, positionOf(document, card.id)));
  if (placed.length === 0 && all.length > 0) {
    for (const [id, position] of arrangeCards(all, connections)) moveTo(cards.get(id) as Card, position);
    return;
  }
  for (const card of all.filter(({ id }) => !positionOf(document, id))) {
    const source = connections.find(({ to }) => to === card.id)?.from;
    const before = placed.find(({ id }) => id === source);
    placed.push(moveTo(card, freePlace(before ? [before.x + COLUMN, before.y] : [0, 0], card.height, placed)));
  }
}

export function arrangeCards(cards: Card[], connections: Connection[]): Map<string, Position> {
  // The layout breaks cycles from the first node that it is given.
  const startFirst = cards.toSorted((a, b) => Number(b.isStart) - Number(a.isStart));
  const byId = new Map(cards.map((card) => [card.id, card]));
  const heightOfPort = (connection: Connection) => {
    const { ports, routes } = byId.get(connection.from) as Card;
    return portY(ports, routeOf(connection, routes));
  };
  const topFirst = connections.toSorted((a, b) => heightOfPort(a) - heightOfPort(b));
  return arrange(new Map(startFirst.map(({ id, height }) => [id, height])), topFirst);
}

function backConnections(start: string, leaving: Map<string, Connection[]>): Set<Connection> {
  const back = new Set<Connection>();
  const seen = new Set([start]);
  const trail = new Map([[start, (leaving.get(start) ?? []).values()]]);
  const stack = [start];
  for (let id = stack.at(-1); id !== undefined; id = stack.at(-1)) {
    const connection = trail.get(id)?.next().value;
    if (!connection) {
      trail.delete(id);
      stack.pop();
    } else if (trail.has(connection.to)) {
      back.add(connection);
    } else if (!seen.has(connection.to)) {
      seen.add(connection.to);
      trail.set(connection.to, (leaving.get(connection.to) ?? []).values());
      stack.push(connection.to);
    }
  }
  return back;
}

function drawLinks(cards: Map<string, Card>, connections: Connection[], back: Set<Connection>): Link[] {
  const links = new Map<string, Link>();
  for (const connection of connections) {
    const [source, target] = [cards.get(connection.from), cards.get(connection.to)] as [Card, Card];
    const route = routeOf(connection, source.routes);
    const id = linkId(source.id, route, target.id);
    const start = { x: source.x + CARD_WIDTH, y: source.y + portY(source.ports, route) };
    const end = { x: target.x, y: target.y + HEAD_HEIGHT / 2 };
    links.set(id, { id, from: source.id, route, to: target.id, isBack: back.has(connection), start, end, path: "" });
  }
  const paths = pathsOf([...cards.values()], [...links.values()]);
  return [...links.values()].map((link, index) => ({ ...link, path: paths[index] ?? "" }));
}

let laid = { plan: "", paths: [] as string[] };

/** Most edits move nothing, so the last result is kept. */
function pathsOf(cards: Card[], links: Link[]): string[] {
  const plan = JSON.stringify([
    cards.map(({ x, y, height }) => [x, y, height]),
    links.map((link) => [link.start, link.end]),
  ]);
  if (plan !== laid.plan) laid = { plan, paths: layTracks(cards, links) };
  return laid.paths;
}
