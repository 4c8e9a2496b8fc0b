import { useState } from "react";
import { asText, isMap } from "../document/model";
import { SchemaBuilder } from "./builder/SchemaBuilder";
import { FileControl } from "./FileControl";
import { ChoiceControl, FlagControl, MomentControl, NumberControl, TextControl } from "./inputs";
import { Code, Yaml } from "./lazy";
import { ListFields } from "./ListFields";
import { MapFields } from "./MapFields";
import { NameInput } from "./NameInput";
import type { Path } from "./roster";
import type { Schema } from "./schema";

export interface ControlProps {
  id?: string;
  label: string;
  schema: Schema;
  value: unknown;
  /** Where the value stands in its node or workflow, if it is part of one. */
  path?: Path;
  required?: boolean;
  onChange: (value: unknown) => void;
}

const CONTROLS = {
  text: TextControl,
  name: NameControl,
  moment: MomentControl,
  number: NumberControl,
  flag: FlagControl,
  choice: ChoiceControl,
  file: FileControl,
  python: PythonControl,
  schema: (props: ControlProps) => <SchemaBuilder {...props} />,
  list: (props: ControlProps) => <ListFields {...props} />,
  map: (props: ControlProps) => <MapFields {...props} nested />,
  switched: SwitchedMap,
  yaml: Yaml,
};

/** A value that does not fit its schema is shown as YAML, so that nothing is hidden or bent. */
function controlFor(schema: Schema, value: unknown): keyof typeof CONTROLS {
  const fits = (type: string) => value === undefined || value === null || typeof value === type;
  const [editor, isMapLike] = [schema["x-editor"], isMap(value ?? {})];
  if ((editor === "python" || editor === "name") && fits("string")) return editor;
  if (editor === "schema" || editor === "state") return isMapLike ? "schema" : "yaml";
  if (schema.format === "file" && isMapLike) return "file";
  if (schema.enum && !isMap(value)) return "choice";
  if (schema.format === "date-time" && (!value || !Number.isNaN(Date.parse(asText(value))))) return "moment";
  if (schema.type === "string" && (fits("string") || fits("number"))) return "text";
  if ((schema.type === "integer" || schema.type === "number") && fits("number")) return "number";
  if (schema.type === "boolean" && fits("boolean")) return "flag";
  if (schema.type === "array" && (schema.items ?? schema["x-value"]) && Array.isArray(value ?? [])) return "list";
  if (schema["x-switch"] && isMapLike) return "switched";
  if (schema.type === "object" && (schema.properties ?? editor === "entries") && isMapLike) return "map";
  return "yaml";
}

export function Control(props: ControlProps) {
  const fitting = controlFor(props.schema, props.value);
  // YAML stays, or the editor would vanish under the hands of someone who is mending the value in it.
  const [wasYaml, setWasYaml] = useState(false);
  if (fitting === "yaml" && !wasYaml) setWasYaml(true);
  const Chosen = CONTROLS[wasYaml ? "yaml" : fitting];
  const finder = props.schema["x-finder"];
  if (!("x-finder" in props.schema)) return <Chosen {...props} />;
  // The row is there before the finder, so the control keeps its focus. A user's schema may put anything at this key.
  return (
    <div className="findable">
      <Chosen {...props} />
      {typeof finder === "function" && finder(props.onChange)}
    </div>
  );
}

function NameControl({ id, label, schema, value, onChange }: ControlProps) {
  const placeholder = asText(schema.examples?.[0]);
  return <NameInput {...{ id, placeholder }} aria-label={label} name={asText(value)} onRename={onChange} />;
}

function PythonControl({ label, schema, value, onChange }: ControlProps) {
  const names = { value: { input: Object.fromEntries((schema["x-choices"] ?? []).map((key) => [key, undefined])) } };
  return (
    <Code
      label={label}
      language="python"
      text={asText(value)}
      vocabulary={{ names, functions: [] }}
      onChange={onChange}
    />
  );
}

function SwitchedMap(props: ControlProps) {
  const { schema, value, onChange } = props;
  return (
    <>
      <FlagControl {...props} value={isMap(value)} onChange={(on) => onChange(on ? schema["x-switch"] : undefined)} />
      {isMap(value) && <MapFields {...props} label={`${props.label} settings`} required nested />}
    </>
  );
}
