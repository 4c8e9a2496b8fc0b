// A draft is saved even when it has problems, so everything here reads it without trusting its shape.

export type JsonMap = Record<string, unknown>;
export type Position = [x: number, y: number];

export interface DocumentNode extends JsonMap {
  id: string;
  type: string;
}

export interface Connection {
  from: string;
  route?: string | boolean | number | null;
  to: string;
}

export interface ToolPermission extends JsonMap {
  id?: string;
  tool: string;
}

export const isMap = (value: unknown): value is JsonMap =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asMap = (value: unknown): JsonMap => (isMap(value) ? value : {});
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

function mapsWith(list: unknown, ...textKeys: string[]): unknown[] {
  return asList(list).filter((item) => isMap(item) && textKeys.every((key) => typeof item[key] === "string"));
}

export const nodesOf = (graph: JsonMap) => mapsWith(graph.nodes, "id", "type") as DocumentNode[];
export const isPlaybook = (document: JsonMap) => document.kind === "playbook";
export const nounOf = (document: JsonMap) => (isPlaybook(document) ? "playbook" : "workflow");
export const stepsOf = (playbook: JsonMap) => mapsWith(playbook.steps, "id") as DocumentNode[];
export const connectionsOf = (graph: JsonMap) => mapsWith(graph.connections, "from", "to") as Connection[];
export const permittedTools = (document: JsonMap) =>
  mapsWith(asMap(document.permissions).tools, "tool") as ToolPermission[];

/** The nodes of a container's body, at every depth. */
export const nodesWithin = (node: DocumentNode): DocumentNode[] => allNodes(asMap(node.body));
export const allNodes = (graph: JsonMap): DocumentNode[] =>
  nodesOf(graph).flatMap((node) => [node, ...nodesWithin(node)]);

/** The top level and every body, outermost first. */
export const graphsOf = (graph: JsonMap): JsonMap[] => [
  graph,
  ...allNodes(graph).flatMap(({ body }) => (isMap(body) ? [body] : [])),
];

export const findNode = (document: JsonMap, id: string | undefined) =>
  allNodes(document).find((node) => node.id === id);

/** The top level or the body that holds a node. */
export const graphHolding = (document: JsonMap, id: string) =>
  graphsOf(document).find((graph) => nodesOf(graph).some((node) => node.id === id));

export const labelOf = (node: DocumentNode) => asText(node.label) || node.id;
/** A workflow's nodes, or a playbook's steps. */
export const membersOf = (document: JsonMap) => (isPlaybook(document) ? stepsOf(document) : allNodes(document));
export const labelsOf = (document: JsonMap) => new Map(membersOf(document).map((node) => [node.id, labelOf(node)]));
export const titleOf = (document: JsonMap) => asText(document.title) || asText(document.name);

export const asPair = (value: unknown) =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) ? (value as Position) : undefined;

export const positionOf = (document: JsonMap, id: string) => asPair(asMap(document.layout)[id]);

/** The body of a container, or without one the top level. */
export const bodyOf = (document: JsonMap, parent: string | undefined) =>
  parent === undefined ? document : asMap(findNode(document, parent)?.body);

/** The full `toolset/tool` name of the tool that a node names, if that is fixed. */
export function toolOf(document: JsonMap, node: DocumentNode): string {
  const name = asText(asMap(node.input).tool);
  return permittedTools(document).find(({ id }) => id === name)?.tool ?? name;
}

/** A copy of a map with one key set, or left out if the value is undefined. */
export function withKey(map: JsonMap, key: string, value: unknown): JsonMap {
  const copy = { ...map, [key]: value };
  if (value === undefined) delete copy[key];
  return copy;
}
