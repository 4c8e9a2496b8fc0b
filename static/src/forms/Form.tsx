import type { ControlProps } from "./Control";
import { Field } from "./Field";
import { MapFields } from "./MapFields";
import { isMap } from "../document/model";

/** The fields for a whole value: one for each property of a map, or else a single one. */
export function Form({ label, schema, value, onChange }: Omit<ControlProps, "id" | "required">) {
  return schema.properties && isMap(value ?? {}) ? (
    <MapFields label={label} schema={schema} value={value} required onChange={onChange} />
  ) : (
    <Field label={schema.title ?? label} schema={schema} value={value} required onChange={onChange} />
  );
}
