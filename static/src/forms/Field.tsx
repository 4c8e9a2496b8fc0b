import { useId, useRef, useState, type ReactNode } from "react";
import { asMap, asText } from "../document/model";
import { Control, type ControlProps } from "./Control";
import "./forms.css";
import { Code } from "./lazy";
import { MapFields } from "./MapFields";
import type { Mode, Schema } from "./schema";
import { convert, MODE_NAMES, modeOf, modesFor } from "./values";

export interface FieldProps {
  label: string;
  schema: Schema;
  value: unknown;
  required?: boolean;
  /** Replaces the label's text, for a field whose name can be edited. */
  heading?: ReactNode;
  actions?: ReactNode;
  onChange: (value: unknown) => void;
}

/**
 * A labelled control for any schema. Fields keep what is half typed, so give them a new `key` when their value is
 * replaced from elsewhere.
 */
export function Field(props: FieldProps) {
  const id = useId();
  if (props.schema["x-value"]) return <ValueField id={id} {...props} />;
  return (
    <Frame id={id} {...props}>
      <Control id={id} {...props} />
    </Frame>
  );
}

function Frame({ id, label, heading, actions, schema, children }: FieldProps & { id: string; children: ReactNode }) {
  return (
    <div className="field">
      <div className="field-top row">
        {heading ?? (
          <label className="field-label grow" htmlFor={id}>
            {label}
          </label>
        )}
        {actions}
      </div>
      {children}
      {schema.description && <p className="field-hint">{schema.description}</p>}
    </div>
  );
}

function ValueField(props: FieldProps & { id: string }) {
  const { label, schema, value, onChange } = props;
  const [mode, setMode] = useState(() => modeOf(value, schema));
  // Looking at another mode and coming back loses nothing.
  const left = useRef<Partial<Record<Mode, unknown>>>({});

  function switchTo(next: Mode) {
    left.current[mode] = value;
    setMode(next);
    onChange(left.current[next] ?? convert(value, mode, next));
  }

  const actions = (
    <>
      <select
        className="mode"
        data-mode={mode}
        aria-label={`Mode of ${label}`}
        value={mode}
        onChange={(event) => switchTo(event.target.value as Mode)}
      >
        {[...new Set([...modesFor(schema), mode])].map((option) => (
          <option key={option} value={option}>
            {MODE_NAMES[option]}
          </option>
        ))}
      </select>
      {props.actions}
    </>
  );
  return (
    <Frame {...props} actions={actions}>
      <ValueControl key={mode} mode={mode} {...props} />
    </Frame>
  );
}

const PLACEHOLDERS = { expr: "input.name", template: "Text with {{ input.name }}" };

function ValueControl({ mode, ...props }: ControlProps & { mode: Mode }) {
  if (mode === "fixed") return <Control {...props} />;
  if (mode === "fields") return <MapFields {...props} nested />;
  const example = props.schema["x-mode"] === mode ? asText(props.schema.examples?.[0]) : "";
  return (
    <Code
      label={props.label}
      language={mode}
      placeholder={example || PLACEHOLDERS[mode]}
      text={asText(asMap(props.value)[mode])}
      onChange={(text) => props.onChange(text ? { [mode]: text } : undefined)}
    />
  );
}
