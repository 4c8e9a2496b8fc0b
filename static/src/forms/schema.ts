import type { ReactNode } from "react";
import { asList, asMap, isMap, type JsonMap } from "../document/model";

/** The part of JSON Schema that forms understand, with references resolved and "or null" dropped. */
export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  enum?: unknown[];
  format?: string;
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  /** A value of the workflow language, which may be computed. */
  "x-value"?: boolean;
  "x-editor"?: string;
  /** How a value is written until the user chooses. */
  "x-mode"?: Mode;
  /** Offered, but not enforced. */
  "x-choices"?: string[];
  /** A control that finds a value beyond those on offer. */
  "x-finder"?: (onPick: (value: string) => void) => ReactNode;
  /** What a list means when it is left out, where that is not the same as empty. */
  "x-unset"?: string;
  /** Words for the values of an enum. */
  "x-labels"?: Partial<Record<string, string>>;
  /** For a map that is off until it is there: what it is switched on with. */
  "x-switch"?: JsonMap;
  /** The schema of a map's other keys. With this, keys can be added beside `properties`. */
  "x-others"?: Schema;
}

export type Mode = "fixed" | "number" | "flag" | "list" | "fields" | "json" | "expr" | "template";

// Deeper parts, and so recursive schemas, are edited as if they had no schema.
const DEEPEST = 5;

export const readSchema = (schema: unknown): Schema => read(schema, asMap(schema), 0);

function read(source: unknown, root: JsonMap, depth: number): Schema {
  if (depth > DEEPEST) return {};
  const { properties, items, type, ...rest } = unwrap(asMap(source), root);
  const types = [type].flat().filter((name) => name !== "null") as (string | undefined)[];
  const schema: Schema = { ...rest, type: types.length === 1 ? types[0] : undefined };
  if (schema["x-editor"] === "body") return schema;
  const others = rest.additionalProperties;
  if (others === true || isMap(others)) schema["x-others"] = read(others, root, depth + 1);
  if (isMap(items)) schema.items = read(items, root, depth + 1);
  if (isMap(properties)) {
    schema.type ??= "object";
    schema.properties = mapValues(properties, (property) => read(property, root, depth + 1));
  }
  return schema;
}

function unwrap({ anyOf, ...own }: JsonMap, root: JsonMap): JsonMap {
  const options = asList(anyOf)
    .map(asMap)
    .filter(({ type }) => type !== "null");
  const only = options.length === 1 ? options[0] : options.find(({ type }) => type === "string");
  const { $ref, ...schema } = { ...only, ...own };
  if (typeof $ref !== "string") return schema;
  const keys = $ref.split("/").slice(1);
  return { ...keys.reduce((map, key) => asMap(map[key]), root), ...schema };
}

export function mapValues<From, To>(map: Record<string, From>, change: (value: From, key: string) => To) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** What a new form starts with: the defaults, and "no" for a checkbox that must be answered. */
export function startingValue(schema: Schema, required = true): unknown {
  if (schema.default !== undefined) return schema.default;
  if (!required || schema.format === "file") return undefined;
  if (schema.type === "boolean") return false;
  if (schema.type === "array") return [];
  if (schema.type !== "object") return undefined;
  const values = Object.entries(schema.properties ?? {}).map(
    ([name, property]) => [name, startingValue(property, schema.required?.includes(name) ?? false)] as const,
  );
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}
