import { useState, type KeyboardEvent } from "react";
import { asText, isMap } from "../document/model";
import { Code, Yaml } from "./lazy";
import { ListFields } from "./ListFields";
import { MapFields } from "./MapFields";
import type { Schema } from "./schema";

export interface ControlProps {
  id?: string;
  label: string;
  schema: Schema;
  value: unknown;
  required?: boolean;
  onChange: (value: unknown) => void;
}

const CONTROLS = {
  text: TextControl,
  number: NumberControl,
  flag: FlagControl,
  choice: ChoiceControl,
  python: PythonControl,
  list: ListFields,
  map: (props: ControlProps) => <MapFields {...props} nested />,
  yaml: Yaml,
};

/** A value that does not fit its schema is shown as YAML, so that nothing is hidden or bent. */
function controlFor(schema: Schema, value: unknown): keyof typeof CONTROLS {
  const fits = (type: string) => value === undefined || value === null || typeof value === type;
  if (schema["x-editor"] === "python" && fits("string")) return "python";
  if (schema["x-editor"] === "schema" || schema["x-editor"] === "body") return "yaml";
  if (schema.enum && !isMap(value)) return "choice";
  if (schema.type === "string" && fits("string")) return "text";
  if ((schema.type === "integer" || schema.type === "number") && fits("number")) return "number";
  if (schema.type === "boolean" && fits("boolean")) return "flag";
  if (schema.type === "array" && schema.items && Array.isArray(value ?? [])) return "list";
  if (schema.type === "object" && schema.properties && isMap(value ?? {})) return "map";
  return "yaml";
}

export function Control(props: ControlProps) {
  const [kind] = useState(() => controlFor(props.schema, props.value));
  const Chosen = CONTROLS[kind];
  return <Chosen {...props} />;
}

function placeholderOf(schema: Schema): string | undefined {
  const hint = schema.default ?? schema.examples?.[0];
  return typeof hint === "string" || typeof hint === "number" ? String(hint) : undefined;
}

const INPUT_TYPES: Partial<Record<string, string>> = { date: "date", email: "email", uri: "url" };

function TextControl({ id, label, schema, value, required, onChange }: ControlProps) {
  const type = INPUT_TYPES[schema.format ?? ""];
  const choices = schema["x-choices"];
  const common = {
    id,
    required,
    "aria-label": label,
    placeholder: placeholderOf(schema),
    value: asText(value),
    onChange: (event: { target: { value: string } }) => onChange(event.target.value || undefined),
  };
  if (!type && !choices) {
    const tall = schema["x-editor"] === "prompt";
    return <textarea className={tall ? "input tall" : "input"} rows={1} onKeyDown={submitOnEnter} {...common} />;
  }
  const list = `${id ?? label}-choices`;
  return (
    <>
      <input className="input" type={type} list={list} autoComplete="off" {...common} />
      <datalist id={list}>
        {choices?.map((choice) => (
          <option key={choice} value={choice} />
        ))}
      </datalist>
    </>
  );
}

/** Only where the form asks for it: Enter must never approve anything. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  const { form } = event.currentTarget;
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  if (!form?.querySelector("[data-enter-submits]") || form.querySelector("[type=submit]:disabled")) return;
  event.preventDefault();
  form.requestSubmit();
}

function NumberControl({ id, label, schema, value, required, onChange }: ControlProps) {
  return (
    <input
      id={id}
      className="input"
      type="number"
      aria-label={label}
      required={required}
      step={schema.type === "integer" ? 1 : "any"}
      min={schema.minimum}
      max={schema.maximum}
      placeholder={placeholderOf(schema)}
      defaultValue={typeof value === "number" ? value : ""}
      onChange={({ target }) => onChange(target.value === "" ? undefined : target.valueAsNumber)}
    />
  );
}

function FlagControl({ id, label, schema, value, onChange }: ControlProps) {
  return (
    <input
      id={id}
      className="switch"
      type="checkbox"
      role="switch"
      aria-label={label}
      checked={(value ?? schema.default) === true}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}

function ChoiceControl({ id, label, schema, value, required, onChange }: ControlProps) {
  const options = [...new Set([...(schema.enum ?? []), value ?? null])].filter((option) => option !== null);
  const fallback = asText(schema.default);
  return (
    <select
      id={id}
      className="input"
      aria-label={label}
      required={required}
      value={options.includes(value as never) ? options.indexOf(value as never) : ""}
      onChange={({ target }) => onChange(target.value === "" ? undefined : options[Number(target.value)])}
    >
      <option value="">{required ? "Choose…" : fallback ? `Default (${fallback})` : "Default"}</option>
      {options.map((option, index) => (
        <option key={index} value={index}>
          {asText(option) || JSON.stringify(option)}
        </option>
      ))}
    </select>
  );
}

function PythonControl({ label, value, onChange }: ControlProps) {
  return <Code label={label} language="python" text={asText(value)} onChange={onChange} />;
}
