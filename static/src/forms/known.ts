// What is known of a name in an expression: its type from the checker, and its value in a run.

import type { components } from "../api/schema";
import { isMap } from "../document/model";

export type Shape = components["schemas"]["ShapeOut"];

export interface Known {
  shape?: Shape;
  value?: unknown;
}

export const knownAt = ({ shape, value }: Known, key: string | number): Known =>
  typeof key === "number"
    ? { shape: shape?.item ?? undefined, value: Array.isArray(value) ? value.at(key) : undefined }
    : { shape: own(shape?.keys, key) as Shape | undefined, value: own(value, key) };

const own = (map: unknown, key: string) => (isMap(map) && Object.hasOwn(map, key) ? map[key] : undefined);

/** With no value, a list stands for its first item. */
export function keysOf({ shape, value }: Known): (string | number)[] {
  if (Array.isArray(value)) return [...value.keys()];
  if (value !== undefined && !isMap(value)) return [];
  const keys = [...new Set([...Object.keys(value ?? {}), ...Object.keys(shape?.keys ?? {})])];
  return value === undefined && shape?.item?.kinds.length ? [0] : keys;
}

export function kindOf({ shape, value }: Known): string {
  if (value === undefined) return shape?.kinds.find((kind) => kind !== "null") ?? "any";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

export const KIND_NAMES: Partial<Record<string, string>> = {
  string: "text",
  number: "number",
  boolean: "yes or no",
  array: "list",
  object: "map",
};

/** How an expression reads a key: `.name`, `['first-name']` or `[0]`. */
export function accessor(key: string | number): string {
  if (typeof key === "number") return `[${key}]`;
  return /^[a-z_]\w*$/i.test(key) ? `.${key}` : `['${key.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}']`;
}
