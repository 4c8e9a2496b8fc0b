import type { NodeType } from "../api/types";
import { labelOf, type Connection, type DocumentNode, type JsonMap } from "../document/model";
import { routeOf, routesOf, type Catalogue, type Routes } from "../document/routes";
import { CARD_WIDTH, HEAD_HEIGHT, rowsHeight, type Box, type Ports } from "./geometry";
import { childOf, detailOf } from "./summary";

export interface Card extends Box {
  id: string;
  label: string;
  detail: string;
  typeName: string;
  type: NodeType | undefined;
  /** The container whose body it is in. */
  parent: string | undefined;
  /** It is a container, drawn round its body. */
  isFrame: boolean;
  isEmpty: boolean;
  isStart: boolean;
  /** The name of the workflow that it runs. */
  child: string;
  ports: Ports;
  routes: Routes;
  /** Main routes that lead nowhere yet. */
  open: string[];
}

/** Not yet placed, and with the size that it has without a body. */
export function drawCard(document: JsonMap, node: DocumentNode, leaving: Connection[], catalogue: Catalogue): Card {
  const type = catalogue.types.get(node.type);
  const routes = routesOf(document, node, catalogue);
  const connected = new Set(leaving.map((connection) => routeOf(connection, routes)));
  const ports = portsOf(routes, connected);
  return {
    id: node.id,
    label: labelOf(node),
    detail: detailOf(document, node),
    typeName: node.type,
    type,
    parent: undefined,
    isFrame: type?.family === "container" && node.type !== "child-workflow",
    isEmpty: false,
    isStart: false,
    child: childOf(document, node),
    ports,
    routes,
    open: routes.main.filter((route) => !connected.has(route)),
    x: 0,
    y: 0,
    width: CARD_WIDTH,
    height: HEAD_HEIGHT + rowsHeight(ports),
  };
}

/** A connected route gets a port even if the node has no such route, so that the mistake can be seen and removed. */
function portsOf({ main, optional }: Routes, connected: Set<string>): Ports {
  const head = main.length === 1 ? main[0] : undefined;
  const shown = new Set([...main, ...optional.filter((route) => connected.has(route)), ...connected]);
  const rows = [...shown].filter((route) => route !== head);
  return { head, rows, spare: optional.filter((route) => !shown.has(route)) };
}
