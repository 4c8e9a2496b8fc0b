import { allNodes, connectionsOf, findNode, graphsOf, isMap, type JsonMap } from "./model";
import { renameInNode, renameInPin } from "./references";

const ID = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;
const LONGEST_ID = 100;

export function checkNewId(document: JsonMap, id: string): void {
  if (id === "") throw new Error("A node needs an id.");
  if (id.length > LONGEST_ID) throw new Error(`An id has at most ${LONGEST_ID} characters.`);
  if (!ID.test(id)) throw new Error("An id has letters, digits and underscores, and after the first also - and dots.");
  if (id === "__proto__") throw new Error(`"${id}" is reserved. Choose another id.`);
  if (findNode(document, id)) throw new Error(`Another node is called "${id}". Choose another id.`);
}

/** Gives nodes new ids all at once, wherever the document names them. */
export function renameNodes(document: JsonMap, ids: ReadonlyMap<string, string>): void {
  const renamed = (id: string) => ids.get(id) ?? id;
  const nodes = allNodes(document);
  const renaming = { ids, joins: new Set(nodes.filter(({ type }) => type === "join").map(({ id }) => id)) };
  for (const node of nodes) {
    node.id = renamed(node.id);
    renameInNode(node, renaming);
  }
  for (const graph of graphsOf(document)) {
    if (typeof graph.start === "string") graph.start = renamed(graph.start);
    for (const connection of connectionsOf(graph)) {
      Object.assign(connection, { from: renamed(connection.from), to: renamed(connection.to) });
    }
  }
  if (isMap(document.pins)) for (const pin of Object.values(document.pins)) renameInPin(pin, renaming);
  for (const byId of [document.layout, document.pins].filter(isMap)) {
    const moved = Object.entries(byId).filter(([id]) => ids.has(id));
    for (const [id] of moved) delete byId[id];
    for (const [id, value] of moved) byId[renamed(id)] = value;
  }
}
