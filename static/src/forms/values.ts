// The ways to write a value of the workflow language.

import { asMap, asText, isMap } from "../document/model";
import type { Mode, Schema } from "./schema";

const NAMES: Record<Mode, string> = {
  fixed: "Fixed",
  number: "Number",
  flag: "Yes or no",
  list: "List",
  fields: "Fields",
  json: "JSON",
  expr: "Expression",
  template: "Template",
};

const isOpen = (schema: Schema) => !schema.type && !schema.enum;

export const modeName = (mode: Mode, schema: Schema) => (mode === "fixed" && isOpen(schema) ? "Text" : NAMES[mode]);

export function modesFor(schema: Schema): Mode[] {
  if (isOpen(schema)) return ["fixed", "number", "flag", "list", "fields", "json", "expr", "template"];
  if (schema.format === "file") return ["fixed", "expr"];
  if (schema.type === "object") return ["fields", "json", "expr"];
  return schema.type === "string" ? ["fixed", "expr", "template"] : ["fixed", "expr"];
}

const TYPES: Partial<Record<Mode, string>> = { fixed: "string", number: "number", flag: "boolean", list: "array" };

/** Where the schema leaves the type open, the mode decides it. */
export const schemaIn = (mode: Mode, schema: Schema): Schema =>
  isOpen(schema) ? { ...schema, type: TYPES[mode], items: schema.items ?? {} } : schema;

export const firstMode = (schema: Schema): Mode => schema["x-mode"] ?? modesFor(schema)[0] ?? "fixed";

/** `expr`, `template` or `literal`, if the value is a map with only that key. */
export function formOf(value: unknown) {
  const keys = Object.keys(asMap(value));
  return keys.length === 1 ? (["expr", "template", "literal"] as const).find((form) => form === keys[0]) : undefined;
}

/** None for an empty value, which any mode can show. */
export function modeOf(value: unknown, schema: Schema): Mode | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  const form = formOf(value);
  if (form) return form === "literal" ? "json" : form;
  if (isMap(value)) return schema.format === "file" ? "fixed" : "fields";
  if (!isOpen(schema) || typeof value === "string") return "fixed";
  return Array.isArray(value) ? "list" : typeof value === "number" ? "number" : "flag";
}

/** The source of an expression or template, which YAML may have read as a number or a boolean. */
export function sourceOf(value: unknown, form: "expr" | "template"): string {
  const source = asMap(value)[form];
  return source === undefined || typeof source === "string" ? asText(source) : JSON.stringify(source);
}

/** The nearest thing to a value in another mode. */
export function convert(value: unknown, to: Mode, schema: Schema): unknown {
  const from = modeOf(value, schema);
  if (to === "json" || from === to) return value;
  if (to === "flag") return false;
  if (to === "list") return [];
  if (from === undefined || to === "fields") return undefined;
  if (from === "expr") return to === "template" ? { template: `{{ ${sourceOf(value, from)} }}` } : undefined;
  if (from === "template") {
    const source = sourceOf(value, from);
    const only = /^\{\{((?:(?!\}\}).)*)\}\}$/s.exec(source)?.[1]?.trim();
    return to === "fixed" ? source : to === "expr" && only ? { expr: only } : undefined;
  }
  if (typeof value === "object") return undefined;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (to === "expr") return { expr: JSON.stringify(value) };
  if (to === "number") return Number.isFinite(Number(text)) ? Number(text) : undefined;
  return to === "template" ? { template: text } : text;
}

/** Data, written so that nothing in it is taken for an expression. */
export function asFixed(data: unknown): unknown {
  const holdsForm = (part: unknown): boolean =>
    typeof part === "object" && part !== null && (!!formOf(part) || Object.values(part).some(holdsForm));
  return holdsForm(data) ? { literal: data } : data;
}
