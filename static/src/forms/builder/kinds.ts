// The types that the schema builder offers, and how each is written in JSON Schema.

import { asMap, type JsonMap } from "../../document/model";
import { readSchema, type Schema } from "../schema";

export const KINDS = {
  text: { name: "Text", schema: { type: "string" }, blank: "" },
  number: { name: "Number", schema: { type: "number" }, blank: 0 },
  integer: { name: "Whole number", schema: { type: "integer" }, blank: 0 },
  flag: { name: "Yes or no", schema: { type: "boolean" }, blank: false },
  choice: { name: "Choice", schema: { type: "string", enum: [""] }, blank: null },
  date: { name: "Date", schema: { type: "string", format: "date" }, blank: null },
  moment: { name: "Date and time", schema: { type: "string", format: "date-time" }, blank: null },
  email: { name: "Email", schema: { type: "string", format: "email" }, blank: null },
  url: { name: "URL", schema: { type: "string", format: "uri" }, blank: null },
  file: { name: "File", schema: { type: "object", format: "file" }, blank: null },
  list: { name: "List", schema: { type: "array", items: { type: "string" } }, blank: [] },
  group: { name: "Group of fields", schema: { type: "object" }, blank: {} },
  any: { name: "Anything", schema: {}, blank: null },
};

export type Kind = keyof typeof KINDS;

const COMBINING = ["$ref", "anyOf", "oneOf", "allOf", "not", "const"];

/** None for a schema that says more than the builder can show. That is kept as it is. */
export function kindOf(schema: JsonMap): Kind | undefined {
  if (COMBINING.some((keyword) => keyword in schema)) return undefined;
  if (Array.isArray(schema.enum)) return "choice";
  if (schema.format === "file") return "file";
  const type = schema.type ?? (schema.properties ? "object" : undefined);
  const ofType = (Object.keys(KINDS) as Kind[]).filter((kind) => asMap(KINDS[kind].schema).type === type);
  const withFormat = (format: unknown) => ofType.find((kind) => asMap(KINDS[kind].schema).format === format);
  return withFormat(schema.format) ?? withFormat(undefined);
}

/** Only its wording outlives a change of type. A key of the state always has a default. */
export function asKind({ title, description }: JsonMap, kind: Kind, isStateKey: boolean): JsonMap {
  const entries = Object.entries({ ...KINDS[kind].schema, title, description }).filter(
    ([, part]) => part !== undefined,
  );
  return { ...Object.fromEntries(entries), ...(isStateKey ? { default: KINDS[kind].blank } : {}) };
}

const REDUCERS: Partial<Record<Kind, string[]>> = {
  list: ["append", "extend", "set_union"],
  number: ["add", "max"],
  integer: ["add", "max"],
  group: ["merge_object"],
  text: ["max"],
  date: ["max"],
  moment: ["max"],
};

export const reducerField = (kind: Kind | undefined): Schema => ({
  title: "When a node writes",
  enum: ["replace", ...((kind && REDUCERS[kind]) ?? (kind === "any" ? new Set(Object.values(REDUCERS).flat()) : []))],
  default: "replace",
  "x-labels": {
    replace: "Replace the value",
    append: "Append one item",
    extend: "Append each item of a list",
    set_union: "Add the items that are new",
    add: "Add to the total",
    max: "Keep the greater",
    merge_object: "Merge the fields in",
  },
});

const limit = (title: string, type = "integer"): Schema => ({ title, type });
const RANGE = { minimum: limit("Minimum", "number"), maximum: limit("Maximum", "number") };

const LIMITS: Partial<Record<Kind, Record<string, Schema>>> = {
  text: {
    minLength: limit("Shortest"),
    maxLength: limit("Longest"),
    pattern: { title: "Pattern", type: "string", examples: ["^[A-Z]{2}-\\d+$"] },
  },
  number: RANGE,
  integer: RANGE,
  list: { minItems: limit("Fewest items"), maxItems: limit("Most items") },
};

/** The keywords under "details", each as a form's field. */
export function detailsOf(schema: JsonMap, kind: Kind | undefined): Record<string, Schema> {
  const own = { ...readSchema(schema), title: "Default", description: undefined, default: undefined };
  return {
    title: { title: "Label", type: "string" },
    description: { title: "Description", type: "string" },
    ...(kind === "file" ? {} : { default: own }),
    ...(kind && LIMITS[kind]),
  };
}
