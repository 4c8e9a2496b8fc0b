// The three-way merge behind live changes, recovered edits, undo and the YAML view.

import { produce } from "immer";
import { freeNodeId } from "../document/edits";
import { allNodes, asMap, isMap, nodesOf, type JsonMap } from "../document/model";
import { renameNodes } from "../document/rename";
import { adopt, differing } from "./adopt";
import {
  assemble,
  interleaved,
  isEqual,
  isGraphPath,
  isNodePath,
  isSame,
  partsOf,
  sharing,
  type Parts,
  type Path,
} from "./parts";

export interface Merged {
  /** Both sides' changes, and mine where they conflict. What theirs did not touch is the very same object as in mine. */
  document: JsonMap;
  conflicts: Path[];
}

export function merge(base: JsonMap, mine: JsonMap, theirs: JsonMap): Merged {
  const conflicts: Path[] = [];
  const merged = mergeAt([], base, mine, sharing(base, theirs), conflicts) as JsonMap;
  const settled = withoutLeftovers(adopt(merged, mine, conflicts), base, [mine, theirs]);
  const document = settled === merged ? merged : sharing(mine, settled);
  return { document, conflicts: differing(conflicts, document, theirs) };
}

/** Leaves out what conflicts, and notes where. */
function mergeAt(path: Path, base: unknown, mine: unknown, theirs: unknown, conflicts: Path[]): unknown {
  if (mine === theirs || base === theirs) return mine;
  if (base === mine) return theirs;
  const [old, ours, others] = [
    partsOf(base, path) ?? new Map<string, unknown>(),
    partsOf(mine, path),
    partsOf(theirs, path),
  ];
  if (ours && others && !isIndivisible(path, base, mine, theirs)) {
    const parts: Parts = new Map();
    for (const key of keepsOrder(old, ours) ? interleaved(others, ours) : interleaved(ours, others)) {
      parts.set(key, mergeAt([...path, key], old.get(key), ours.get(key), others.get(key), conflicts));
    }
    const isLeftOut =
      (mine === undefined || theirs === undefined) && [...parts.values()].every((part) => part === undefined);
    const merged = isLeftOut ? undefined : assemble(parts, path, mine);
    if (isGraphPath(path)) conflicts.push(...deletedButWanted(path, asMap(merged), asMap(mine), asMap(theirs)));
    return merged;
  }
  if (isSame(base, theirs)) return mine;
  if (isEqual(base, mine)) return theirs;
  if (isEqual(mine, theirs) || isEqual(base, theirs) || isPlace(path)) return mine;
  conflicts.push(path);
  return mine === undefined || theirs === undefined ? undefined : mine;
}

/** Half of one side's and half of the other's would mean nothing. */
function isIndivisible(path: Path, base: unknown, mine: unknown, theirs: unknown): boolean {
  if (isNodePath(path)) return base === undefined || asMap(mine).type !== asMap(theirs).type;
  return !isGraphPath(path) && (isComputed(mine) || isComputed(theirs));
}

const isComputed = (value: unknown) =>
  isMap(value) && ["expr", "template", "literal"].includes(Object.keys(value).join());

/** Nobody wants to be asked where a card or a note should stand. */
const isPlace = ([top, key, , field]: Path) =>
  top === "layout" && (key !== "$notes" || field === "at" || field === "size");

function keepsOrder(old: Parts, next: Parts): boolean {
  const kept = [...old.keys()].filter((key) => next.has(key));
  return [...next.keys()].filter((key) => old.has(key)).every((key, at) => key === kept[at]);
}

/** Nodes that one side deleted while the other connected them, or made them the start. */
function deletedButWanted(path: Path, merged: JsonMap, ...sides: JsonMap[]): Path[] {
  const idsIn = (graph: JsonMap) => new Set<unknown>(nodesOf(graph).map(({ id }) => id));
  const linksIn = (graph: JsonMap) =>
    partsOf(graph.connections, [...path, "connections"]) ?? new Map<string, unknown>();
  const [present, known, links] = [idsIn(merged), sides.map(idsIn), sides.map(linksIn)];
  const wanted = [...linksIn(merged)]
    .filter(([key]) => !links.every((side) => side.has(key)))
    .flatMap(([, connection]) => [asMap(connection).from, asMap(connection).to]);
  if (sides.some(({ start }) => start !== merged.start)) wanted.push(merged.start);
  return wanted
    .filter((id) => !present.has(id) && known.some((ids) => ids.has(id)))
    .map((id) => [...path, "nodes", id as string]);
}

/** A card that one side moved and the other deleted leaves no position behind. */
function withoutLeftovers(document: JsonMap, base: JsonMap, sides: JsonMap[]): JsonMap {
  const present = new Set(allNodes(document).map(({ id }) => id));
  const gone = allNodes(base).filter(
    ({ id }) => !present.has(id) && sides.some(({ layout }) => !Object.hasOwn(asMap(layout), id)),
  );
  return adopt(
    document,
    {},
    gone.map(({ id }) => ["layout", id]),
  );
}

/** New ids for nodes that I added under an id that they gave to another. Ids are made from types, so this is common. */
export function clashingIds(base: JsonMap, mine: JsonMap, theirs: JsonMap): Map<string, string> {
  const old = new Set(allNodes(base).map(({ id }) => id));
  const added = new Map(allNodes(theirs).flatMap((node) => (old.has(node.id) ? [] : [[node.id, node] as const])));
  const taken = [...nodesOf(mine), ...nodesOf(theirs)];
  const ids = new Map<string, string>();
  for (const node of added.size > 0 ? allNodes(mine) : []) {
    const other = added.get(node.id);
    if (!other || isEqual([node, asMap(mine.layout)[node.id]], [other, asMap(theirs.layout)[node.id]])) continue;
    const id = freeNodeId({ nodes: taken }, node.id);
    taken.push({ ...node, id });
    ids.set(node.id, id);
  }
  return ids;
}

export const withIds = (document: JsonMap, ids: ReadonlyMap<string, string>) =>
  ids.size === 0 ? document : produce(document, (draft) => renameNodes(draft, ids));
