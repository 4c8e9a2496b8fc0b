import { useState } from "react";
import { flushSync } from "react-dom";
import { stringify } from "yaml";
import { asText } from "../../document/model";
import { readYaml } from "../../document/yamlText";
import type { ControlProps } from "../Control";
import CodeEditor from "./CodeEditor";

const SCHEMA_EXAMPLE = "type: object\nproperties:\n  name: {type: string}";

/** Any JSON value, written as YAML or JSON. Text that does not parse changes nothing and holds back its form. */
export default function YamlEditor({ label, schema, value, json, onChange }: ControlProps & { json?: boolean }) {
  const spell = () => ({ text: toText(value, json), gave: value, mistake: "" });
  const [typed, setTyped] = useState(spell);
  if (typed.gave !== value) {
    setTyped(
      JSON.stringify(typed.gave ?? null) === JSON.stringify(value ?? null) ? { ...typed, gave: value } : spell(),
    );
  }

  function read(text: string) {
    try {
      const gave = text.trim() === "" ? undefined : readYaml(text);
      // Together, or the editor would see its new text beside the old value and go back to that.
      flushSync(() => {
        setTyped({ text, gave, mistake: "" });
        onChange(gave);
      });
    } catch (error) {
      setTyped({ text, gave: value, mistake: `Not applied: ${(error as Error).message.split(/:?\n/)[0] ?? ""}.` });
    }
  }

  const example = schema["x-editor"] === "schema" ? SCHEMA_EXAMPLE : asText(schema.examples?.[0]);
  return (
    <div className="field yaml">
      <CodeEditor
        label={label}
        language="yaml"
        text={typed.text}
        placeholder={example || "Text, a number, YAML or JSON"}
        onChange={read}
      />
      <input className="unseen" tabIndex={-1} aria-hidden ref={(input) => input?.setCustomValidity(typed.mistake)} />
      {typed.mistake && (
        <p className="field-error" role="alert">
          {typed.mistake}
        </p>
      )}
    </div>
  );
}

function toText(value: unknown, json?: boolean): string {
  if (value === undefined || value === null) return "";
  if (json) return JSON.stringify(value, null, 2);
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }).replace(/(?<!\n.*)\n$/s, "");
}
