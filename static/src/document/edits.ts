// Each edit changes an Immer draft of the document in place.

import {
  allNodes,
  asList,
  asMap,
  connectionsOf,
  findNode,
  graphsOf,
  isMap,
  nodesOf,
  nodesWithin,
  permittedTools,
  type Connection,
  type DocumentNode,
  type JsonMap,
  type Position,
} from "./model";

export function listAt(map: JsonMap, key: string): unknown[] {
  if (!Array.isArray(map[key])) map[key] = [];
  return map[key] as unknown[];
}

export function mapAt(map: JsonMap, key: string): JsonMap {
  if (!isMap(map[key])) map[key] = {};
  return map[key] as JsonMap;
}

/** A free name that expressions can read with a dot, as in `nodes.create_event`. */
export function freeName(wish: string, taken: (string | undefined)[]): string {
  const stem = wish.replace(/\W+/g, "_").slice(0, 60);
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}

export const freeNodeId = (document: JsonMap, wish: string) =>
  freeName(
    wish,
    allNodes(document).map(({ id }) => id),
  );

/** The top level, or a container's body, which is made if it is missing. */
export const graphAt = (document: JsonMap, parent: string | undefined) =>
  parent === undefined ? document : mapAt(findNode(document, parent) ?? {}, "body");

export function addNode(graph: JsonMap, node: DocumentNode): void {
  if (nodesOf(graph).length === 0) graph.start = node.id;
  listAt(graph, "nodes").push(node);
}

/** Adds the nodes and connections of one graph to another. */
export function addGraph(graph: JsonMap, addition: JsonMap): void {
  if (nodesOf(graph).length === 0) setField(graph, "start", addition.start ?? nodesOf(addition)[0]?.id);
  listAt(graph, "nodes").push(...nodesOf(addition));
  for (const connection of connectionsOf(addition)) listAt(graph, "connections").push(connection);
}

export function setField(map: JsonMap, key: string, value: unknown): void {
  if (value === undefined) delete map[key];
  else map[key] = value;
}

export function setNodeField(document: JsonMap, id: string, key: string, value: unknown): void {
  const node = findNode(document, id);
  if (node) setField(node, key, value);
}

export function removeNodes(document: JsonMap, ids: string[]): void {
  const nodes = allNodes(document).filter(({ id }) => ids.includes(id));
  for (const { id } of nodes.flatMap((node) => [node, ...nodesWithin(node)])) {
    delete asMap(document.layout)[id];
    delete asMap(document.pins)[id];
  }
  detachNodes(document, ids);
}

/** Takes nodes out of their graphs, and leaves their positions and pins. */
export function detachNodes(document: JsonMap, ids: string[]): void {
  for (const graph of graphsOf(document)) {
    const nodes = new Set<unknown>(nodesOf(graph).filter(({ id }) => ids.includes(id)));
    if (nodes.size === 0) continue;
    if (ids.includes(graph.start as string)) setField(graph, "start", successorOfStart(graph, ids));
    graph.nodes = asList(graph.nodes).filter((node) => !nodes.has(node));
    disconnect(graph, ({ from, to }) => ids.includes(from) || ids.includes(to));
  }
}

function successorOfStart(graph: JsonMap, leaving: string[]): string | undefined {
  const following = connectionsOf(graph).filter(({ from }) => from === graph.start);
  return [...following.map(({ to }) => to), ...nodesOf(graph).map(({ id }) => id)].find((id) => !leaving.includes(id));
}

export function connect(graph: JsonMap, from: string, route: string, to: string): void {
  listAt(graph, "connections").push(route === "next" ? { from, to } : { from, route, to });
}

export function redirect(graph: JsonMap, oldTarget: string, newTarget: string): void {
  for (const connection of connectionsOf(graph).filter(({ to }) => to === oldTarget)) connection.to = newTarget;
}

export function disconnect(graph: JsonMap, matches: (connection: Connection) => boolean): void {
  const leaving = new Set<unknown>(connectionsOf(graph).filter(matches));
  if (leaving.size) graph.connections = asList(graph.connections).filter((item) => !leaving.has(item));
}

export function place(document: JsonMap, positions: Iterable<[string, Position]>): void {
  const layout = mapAt(document, "layout");
  for (const [id, [x, y]] of positions) {
    const [oldX, oldY] = asList(layout[id]);
    if (oldX !== x || oldY !== y) layout[id] = [x, y];
  }
}

/** Permits a tool unless it is already, and gives the name by which nodes call it. */
export function permitTool(document: JsonMap, tool: string): string {
  const existing = permittedTools(document).find((permission) => tool === permission.tool || tool === permission.id);
  if (existing) return existing.id ?? existing.tool;
  const taken = permittedTools(document).map(({ id }) => id);
  const id = freeName(tool.slice(tool.indexOf("/") + 1), taken);
  listAt(mapAt(document, "permissions"), "tools").push({ id, tool });
  return id;
}
