// The ways to write a value of the workflow language.

import { asMap, asText, isMap } from "../document/model";
import type { Mode, Schema } from "./schema";

export const MODE_NAMES: Record<Mode, string> = {
  fixed: "Fixed",
  fields: "Fields",
  expr: "Expression",
  template: "Template",
};

export function modesFor({ type }: Schema): Mode[] {
  if (type === "object") return ["fields", "expr"];
  if (type === "string") return ["fixed", "expr", "template"];
  return type ? ["fixed", "expr"] : ["fixed", "fields", "expr", "template"];
}

export function modeOf(value: unknown, schema: Schema): Mode {
  if (value === undefined || value === null) return schema["x-mode"] ?? (schema.type === "object" ? "fields" : "fixed");
  if (!isMap(value)) return "fixed";
  const [key, ...others] = Object.keys(value);
  if (others.length > 0) return "fields";
  if (key === "expr" || key === "template") return key;
  return key === "literal" ? "fixed" : "fields";
}

/** The nearest thing to a value in another mode. */
export function convert(value: unknown, from: Mode, to: Mode): unknown {
  if (value === undefined || value === null) return undefined;
  const source = asText(asMap(value)[from]);
  switch (`${from} ${to}`) {
    case "fixed template":
      return typeof value === "string" ? { template: value } : undefined;
    case "fixed expr":
      return typeof value === "object" ? undefined : { expr: JSON.stringify(value) };
    case "expr template":
      return { template: `{{ ${source} }}` };
    case "template fixed":
      return source;
    case "fields fixed":
      return value;
    case "fixed fields":
      return isMap(value) ? value : undefined;
    default:
      return undefined;
  }
}
