// A fragment is some nodes in the shape of a workflow file. It is what the clipboard holds.

import { addGraph, freeName, graphAt, mapAt } from "./edits";
import { allNodes, asMap, connectionsOf, graphsOf, nodesOf, type JsonMap } from "./model";
import { meetNeeds, needsOf, withoutEmpty } from "./needs";
import { renameNodes } from "./rename";

const WHOLE_WORKFLOW = ["inputSchema", "outputSchema", "budget"];

/** These nodes as one graph, with the connections between them. None may be inside another. */
export function subgraph(document: JsonMap, ids: string[]): JsonMap {
  const chosen = new Set<unknown>(ids);
  const graphs = graphsOf(document);
  const nodes = allNodes(document).filter(({ id }) => chosen.has(id));
  const connections = graphs.flatMap(connectionsOf).filter(({ from, to }) => chosen.has(from) && chosen.has(to));
  const first = nodes.find(({ id }) => !connections.some(({ to }) => to === id)) ?? nodes[0];
  const start = graphs.find(({ start }) => chosen.has(start))?.start ?? first?.id;
  return { start, ...withoutEmpty({ nodes, connections }) };
}

export function fragmentOf(document: JsonMap, ids: string[]): JsonMap {
  const graph = subgraph(document, ids);
  return { ...needsOf(document, nodesOf(graph)), ...graph, ...withoutEmpty({ pins: pinsOf(document, graph) }) };
}

function pinsOf(document: JsonMap, graph: JsonMap): JsonMap {
  const ids = new Set(allNodes(graph).map(({ id }) => id));
  return Object.fromEntries(Object.entries(asMap(document.pins)).filter(([id]) => ids.has(id)));
}

/** A copy in which no node has an id that the document uses. */
export function withFreeIds(fragment: JsonMap, document: JsonMap): JsonMap {
  const copy = structuredClone(fragment);
  const [ours, theirs] = [copy, document].map((graph) => allNodes(graph).map(({ id }) => id)) as [string[], string[]];
  const taken = [...ours, ...theirs];
  const ids = new Map<string, string>();
  for (const id of ours.filter((id) => theirs.includes(id))) {
    const free = freeName(id.replace(/(?<=.)_\d+$/, ""), taken);
    ids.set(id, free);
    taken.push(free);
  }
  renameNodes(copy, ids);
  return copy;
}

/** Adds a fragment whose ids are free, and lists what had to be permitted for it. */
export function addFragment(document: JsonMap, parent: string | undefined, fragment: JsonMap): string[] {
  if (nodesOf(document).length === 0) {
    for (const key of WHOLE_WORKFLOW.filter((key) => key in fragment)) document[key] ??= fragment[key];
  }
  const permitted = meetNeeds(document, fragment);
  if (nodesOf(fragment).length > 0) addGraph(graphAt(document, parent), fragment);
  for (const [id, pin] of Object.entries(pinsOf(fragment, fragment))) mapAt(document, "pins")[id] = pin;
  return permitted;
}
