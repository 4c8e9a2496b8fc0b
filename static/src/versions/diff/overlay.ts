// One diagram for two documents: the later one, with what was removed put back where it stood.

import { drawDiagram, type Diagram } from "../../canvas/diagram";
import type { Change } from "../../canvas/elements";
import { overlaps } from "../../canvas/geometry";
import { freePlace } from "../../canvas/places";
import {
  allNodes,
  asList,
  asMap,
  findNode,
  graphHolding,
  isMap,
  nodesOf,
  positionOf,
  type JsonMap,
} from "../../document/model";
import type { Catalogue } from "../../document/routes";
import type { Comparison } from "../comparison";
import { entriesOf, type Entry } from "./entries";

export interface Overlay {
  diagram: Diagram;
  /** Each with the id of its card or link as its key. */
  entries: Entry[];
  changes: Map<string, Change>;
}

export function drawOverlay(comparison: Comparison, catalogue: Catalogue): Overlay {
  const diagram = drawApart(united(comparison), comparison.after, catalogue);
  const entries = entriesOf(comparison).map((entry) => ({ ...entry, key: linkOf(entry, diagram) ?? entry.key }));
  return { diagram, entries, changes: new Map(entries.map(({ key, change }) => [key, change])) };
}

function united({ before, after, difference }: Comparison): JsonMap {
  const document = structuredClone(after);
  const removed = new Set(difference.nodes.filter(({ change }) => change === "removed").map(({ id }) => id));
  const containers = new Map(
    allNodes(before).flatMap((node) => nodesOf(asMap(node.body)).map(({ id }) => [id, node.id])),
  );
  // A container comes before its body, so it is there by the time its nodes are put back.
  for (const node of allNodes(before).filter(({ id }) => removed.has(id))) {
    const body = findNode(document, containers.get(node.id))?.body;
    const emptied = isMap(node.body) ? { body: { ...node.body, nodes: [], connections: [] } } : {};
    append(isMap(body) ? body : document, "nodes", { ...node, ...emptied });
  }
  for (const { from, route, to } of difference.connections.filter(({ change }) => change === "removed")) {
    append(graphHolding(document, from) ?? document, "connections", { from, route, to });
  }
  const oldPlaces = allNodes(before).map(({ id }) => [id, positionOf(before, id)]);
  return { ...document, layout: { ...Object.fromEntries(oldPlaces), ...asMap(after.layout) } as JsonMap };
}

function append(graph: JsonMap, key: string, item: JsonMap): void {
  graph[key] = [...asList(graph[key]), item];
}

/** A new node often takes the very place of the one that it replaces, which then moves down to be seen. */
function drawApart(document: JsonMap, after: JsonMap, catalogue: Catalogue): Diagram {
  const diagram = drawDiagram(document, catalogue);
  const cards = [...diagram.cards.values()].map((card) => ({ ...card }));
  const moves: JsonMap = {};
  for (const card of cards) {
    const position = positionOf(document, card.id);
    if (!position || positionOf(after, card.id)) continue;
    const others = cards.filter((other) => other !== card && other.parent === card.parent);
    if (!others.some((other) => overlaps(card, other))) continue;
    const drop = freePlace(card, others).y - card.y;
    card.y += drop;
    moves[card.id] = [position[0], position[1] + drop];
  }
  if (Object.keys(moves).length === 0) return diagram;
  return drawDiagram({ ...document, layout: { ...asMap(document.layout), ...moves } }, catalogue);
}

/** Where a connection names no route, the canvas may know one that the server does not, from a tool's outcomes. */
function linkOf({ connection }: Entry, { links }: Diagram): string | undefined {
  const between = links.filter(({ from, to }) => from === connection?.from && to === connection.to);
  return (between.find(({ route }) => route === connection?.route) ?? between[0])?.id;
}
