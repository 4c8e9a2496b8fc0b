import { useState } from "react";
import { parse, stringify } from "yaml";
import { asText } from "../../document/model";
import type { ControlProps } from "../Control";
import CodeEditor from "./CodeEditor";

const SCHEMA_EXAMPLE = "type: object\nproperties:\n  name: {type: string}";

/** Any JSON value, written as YAML or JSON. Text that does not parse changes nothing and holds back its form. */
export default function YamlEditor({ label, schema, value, onChange }: ControlProps) {
  const [start] = useState(() => (value === undefined || value === null ? "" : toYaml(value)));
  const [mistake, setMistake] = useState("");

  function read(text: string) {
    try {
      onChange(text.trim() === "" ? undefined : parse(text, { logLevel: "error" }));
      setMistake("");
    } catch (error) {
      setMistake(`Not applied: ${(error as Error).message.split(/:?\n/)[0] ?? ""}.`);
    }
  }

  const example = schema["x-editor"] === "schema" ? SCHEMA_EXAMPLE : asText(schema.examples?.[0]);
  return (
    <div className="field yaml">
      <CodeEditor
        label={label}
        language="yaml"
        text={start}
        placeholder={example || "Text, a number, YAML or JSON"}
        onChange={read}
      />
      <input className="unseen" tabIndex={-1} aria-hidden ref={(input) => input?.setCustomValidity(mistake)} />
      {mistake && (
        <p className="field-error" role="alert">
          {mistake}
        </p>
      )}
    </div>
  );
}

const toYaml = (value: unknown) =>
  stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }).replace(/(?<!\n.*)\n$/s, "");
