import { useContext, useId, useRef, useState } from "react";
import { asList, asMap, asText } from "../document/model";
import { AssistantContext } from "./assistant";
import type { CodeHandle } from "./code/CodeEditor";
import { Control } from "./Control";
import { Frame, type FieldProps } from "./Frame";
import { Code, Yaml } from "./lazy";
import { MapFields } from "./MapFields";
import { Preview } from "./Preview";
import { useListing } from "./roster";
import { freeKey } from "./rows";
import type { Mode } from "./schema";
import { useDropping } from "./useDropping";
import { convert, firstMode, modeName, modeOf, modesFor, schemaIn, sourceOf } from "./values";

const PLACEHOLDERS = { expr: "input.name", template: "Text with {{ input.name }}" };

/** A value of the workflow language: fixed, or computed from data that can be dropped on it. */
export function ValueField(props: FieldProps) {
  const { label, schema, value, path, onChange } = props;
  const id = useId();
  const editor = useRef<CodeHandle>(null);
  const assistant = useContext(AssistantContext);
  const [chosen, choose] = useState<Mode | undefined>(schema["x-mode"] === "json" ? "json" : undefined);
  const written = chosen === "json" ? chosen : modeOf(value, schema);
  // A field that is emptied stays in its mode.
  if (written && written !== chosen) choose(written);
  const mode = written ?? chosen ?? firstMode(schema);
  // Looking at another mode and coming back loses nothing.
  const left = useRef<Partial<Record<Mode, unknown>>>({});

  function switchTo(next: Mode) {
    const isSameData = next === "json" || modeOf(value, schema) === next;
    left.current[mode] = value;
    choose(next);
    onChange(isSameData ? value : (left.current[next] ?? convert(value, next, schema)));
  }

  function take(reference: string, at?: { x: number; y: number }) {
    if (editor.current) editor.current.insert(reference, at);
    else onChange(withReference(props, mode, reference));
  }

  const marks = useListing(path, label, take);
  const dropping = useDropping(take);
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
            {modeName(option, schema)}
          </option>
        ))}
      </select>
      {props.actions}
    </>
  );
  const field = String(path?.[0] ?? "input");
  const example = schema["x-mode"] === mode ? asText(schema.examples?.[0]) : "";
  return (
    <Frame field={{ ...props, actions }} controlId={id} marks={marks} {...dropping}>
      {mode === "expr" || mode === "template" ? (
        <div className="computed" key={mode}>
          <Code
            ref={editor}
            label={label}
            language={mode}
            placeholder={example || PLACEHOLDERS[mode]}
            text={sourceOf(value, mode)}
            vocabulary={assistant && { names: assistant.namesIn(field), functions: assistant.functions }}
            onChange={(text) => onChange(text ? { [mode]: text } : undefined)}
          />
          {assistant?.preview && written && <Preview {...{ assistant, label, field, value }} />}
        </div>
      ) : mode === "fields" ? (
        <MapFields {...props} nested />
      ) : mode === "json" ? (
        <Yaml {...props} json />
      ) : (
        <Control key={`${mode} ${schema.type}`} id={id} {...props} schema={schemaIn(mode, schema)} />
      )}
      {mode === "fixed" && asText(value).includes("{{") && (
        <p className="field-hint">
          Fixed text is not computed.{" "}
          <button type="button" className="link" onClick={() => onChange({ template: value })}>
            Make it a template
          </button>
        </p>
      )}
    </Frame>
  );
}

/** What a fixed value becomes when data is dropped on it. Nothing that was typed is lost. */
function withReference({ schema, value }: FieldProps, mode: Mode, reference: string): unknown {
  const read = { expr: reference };
  if (mode === "fields" && !schema.properties) {
    const name = /([a-z_][\w-]*)(?:'\])?(?:\[\d+\])*$/i.exec(reference.replace(/\.output$/, ""))?.[1] ?? "field";
    return { ...asMap(value), [freeKey(asMap(value), name)]: read };
  }
  if (asList(value).length > 0) return [...asList(value), read];
  const isProse = asText(value) !== "" && !schema.enum;
  return isProse ? { template: `${asText(value).trimEnd()} {{ ${reference} }}` } : read;
}
