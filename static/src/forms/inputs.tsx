// The controls for single values.

import { useState, type KeyboardEvent } from "react";
import { asText } from "../document/model";
import { asLocalInput } from "../ui/text";
import type { ControlProps } from "./Control";
import { Choices } from "./NameInput";
import type { Schema } from "./schema";

function placeholderOf(schema: Schema): string | undefined {
  const hint = schema.default ?? schema.examples?.[0];
  return typeof hint === "string" || typeof hint === "number" ? String(hint) : undefined;
}

const INPUT_TYPES: Partial<Record<string, string>> = { date: "date", email: "email", uri: "url" };

export function TextControl({ id, label, schema, value, required, onChange }: ControlProps) {
  const type = INPUT_TYPES[schema.format ?? ""];
  const choices = schema["x-choices"];
  const common = {
    id,
    required,
    "aria-label": label,
    placeholder: placeholderOf(schema),
    value: typeof value === "number" ? String(value) : asText(value),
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
      <Choices id={list} choices={choices} />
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

export function NumberControl({ id, label, schema, value, required, onChange }: ControlProps) {
  // "1." and "-" are on the way to a number, and stay while the value is the one that they gave.
  const [typed, setTyped] = useState<{ text: string; gave: number | undefined }>();
  const number = typeof value === "number" ? value : undefined;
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
      value={typed && typed.gave === number ? typed.text : (number ?? "")}
      onChange={({ target }) => {
        const gave = target.value === "" ? undefined : target.valueAsNumber;
        setTyped({ text: target.value, gave });
        onChange(gave);
      }}
    />
  );
}

export function FlagControl({ id, label, schema, value, onChange }: ControlProps) {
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

export function ChoiceControl({ id, label, schema, value, required, onChange }: ControlProps) {
  const options = [...new Set([...(schema.enum ?? []), value ?? null])].filter((option) => option !== null);
  const nameOf = (option: unknown) =>
    schema["x-labels"]?.[asText(option)] ?? (asText(option) || JSON.stringify(option));
  const fallback = asText(schema.default) && nameOf(schema.default);
  return (
    <select
      id={id}
      className="input"
      aria-label={label}
      required={required}
      value={options.includes(value as never) ? options.indexOf(value as never) : ""}
      onChange={({ target }) => onChange(target.value === "" ? undefined : options[Number(target.value)])}
    >
      <option value="">{required ? "Choose…" : fallback ? `Default: ${fallback}` : "Not set"}</option>
      {options.map((option, index) => (
        <option key={index} value={index}>
          {nameOf(option)}
        </option>
      ))}
    </select>
  );
}

/** Shown in the browser's time zone, and given in UTC. */
export function MomentControl({ id, label, value, required, onChange }: ControlProps) {
  return (
    <input
      id={id}
      className="input"
      type="datetime-local"
      aria-label={label}
      required={required}
      max="9999-12-31T23:59"
      value={asLocalInput(asText(value))}
      onChange={({ target }) => onChange(target.value ? new Date(target.value).toISOString() : undefined)}
    />
  );
}
