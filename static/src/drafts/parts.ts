// A document as a tree of named parts, in which a node is found by its id and not by its place in a list.

import { asMap, isMap, type JsonMap } from "../document/model";

/** Such as `["nodes", "review", "input", "title"]`. */
export type Path = readonly string[];
export type Parts = Map<string, unknown>;

type NameOf = (item: unknown) => unknown;

const itself: NameOf = (item) => item;
const byField = (field: string) => (item: unknown) => asMap(item)[field] ?? item;
const byEnds: NameOf = (item) => {
  const { from, route, to } = asMap(item);
  return [from, typeof route === "boolean" || typeof route === "number" ? String(route) : (route ?? "next"), to];
};

const LISTS = {
  graph: { nodes: byField("id"), steps: byField("id"), connections: byEnds, categories: itself, outcomes: itself },
  node: { cases: byField("route"), tools: itself },
  permissions: {
    tools: (item) => asMap(item).id ?? byField("tool")(item),
    grants: byField("grant"),
    hosts: itself,
    resources: itself,
  },
  elsewhere: { required: itself },
} satisfies Record<string, Record<string, NameOf>>;
const HOLDERS = ["layout", "layout/$notes", "pins", "permissions"];

const staysInGraphs = (path: Path) => path.every((key, at) => at % 3 === 1 || key === (at % 3 ? "body" : "nodes"));
export const isGraphPath = (path: Path) => path.length % 3 === 0 && staysInGraphs(path);
export const isNodePath = (path: Path) => path.length % 3 === 2 && staysInGraphs(path);

/** How the items of the list at a path are told apart. Any other list is one value. */
function namingAt(path: Path): NameOf | undefined {
  const [parent, field = ""] = [path.slice(0, -1), path.at(-1)];
  const kind = isGraphPath(parent)
    ? "graph"
    : isNodePath(parent)
      ? "node"
      : parent.join() === "permissions"
        ? "permissions"
        : "elsewhere";
  const lists: Record<string, NameOf> = LISTS[kind];
  return Object.hasOwn(lists, field) ? lists[field] : undefined;
}

/** Whether leaving this out means the same as leaving it empty. A node's `tools` does not. */
const isHolder = (path: Path) =>
  HOLDERS.includes(path.join("/")) || (!!namingAt(path) && !isNodePath(path.slice(0, -1)));

/** Nothing if the value has no parts of its own. */
export function partsOf(value: unknown, path: Path): Parts | undefined {
  if (value === undefined) return isHolder(path) ? new Map() : undefined;
  if (typeof value !== "object") return;
  const nameOf = namingAt(path);
  if (!nameOf) return isMap(value) ? new Map(Object.entries(value)) : undefined;
  if (!Array.isArray(value)) return;
  const parts: Parts = new Map();
  for (const item of value) {
    const name = nameOf(item);
    let key = typeof name === "string" ? name : JSON.stringify(name);
    while (parts.has(key)) key += "\n";
    parts.set(key, item);
  }
  return parts;
}

/** The value made of these parts: `old` itself, if they are its own. */
export function assemble(parts: Parts, path: Path, old: unknown): unknown {
  const entries = [...parts].filter(([, part]) => part !== undefined);
  const own = partsOf(old, path);
  const isOld =
    own?.size === entries.length &&
    [...own].every(([key, part], at) => key === entries[at]?.[0] && part === entries[at][1]);
  if (isOld) return old;
  return namingAt(path) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

export const valueAt = (document: JsonMap, path: Path) =>
  path.reduce<unknown>((value, key, depth) => partsOf(value, path.slice(0, depth))?.get(key), document);

/** Whether there is something for a value at this path to be a part of. */
export const hasRoomAt = (document: JsonMap, path: Path) =>
  !!partsOf(valueAt(document, path.slice(0, -1)), path.slice(0, -1));

/** Spelt the same, down to the order of keys. */
export const isSame = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** The same but for the order of keys. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => isEqual(item, b[at]));
  if (!isMap(a) || !isMap(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isEqual(a[key], b[key]));
}

/** `next`, built from the very objects of `old` wherever it has not changed, so that those are not painted again. */
export function sharing<T>(old: unknown, next: T, path: Path = []): T {
  if (old === next || old === undefined || next === undefined) return next;
  const [before, after] = [partsOf(old, path), partsOf(next, path)];
  if (!before || !after) return isSame(old, next) ? (old as T) : next;
  for (const [key, part] of after) after.set(key, sharing(before.get(key), part, [...path, key]));
  return assemble(after, path, old) as T;
}

/** The keys of `frame`, with each that only `other` has put ahead of what follows it there. */
export function interleaved(frame: Parts, other: Parts): string[] {
  const ahead = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const key of other.keys()) {
    if (!frame.has(key)) waiting.push(key);
    else if (waiting.length > 0) {
      ahead.set(key, waiting);
      waiting = [];
    }
  }
  return [...[...frame.keys()].flatMap((key) => [...(ahead.get(key) ?? []), key]), ...waiting];
}
