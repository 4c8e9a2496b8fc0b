import { Plus, X } from "lucide-react";
import { useState } from "react";
import { asMap, withKey, type JsonMap } from "../document/model";
import { Button } from "../ui/Button";
import { sentence } from "../ui/text";
import type { ControlProps } from "./Control";
import { Field } from "./Field";
import type { Schema } from "./schema";

/** A field for each property of the schema, then one for each other key that the value has. */
export function MapFields({ label, schema, value, nested, required, onChange }: ControlProps & { nested?: boolean }) {
  const map = asMap(value);
  const properties = Object.entries(schema.properties ?? {});
  // Whatever is inside a value of the language may be computed too.
  const inherit = (inner: Schema) => (schema["x-value"] ? { "x-value": true, ...inner } : inner);
  const change = (next: JsonMap) => onChange(Object.keys(next).length > 0 || required ? next : undefined);
  return (
    <div className={nested ? "stack nest" : "stack"} role="group" aria-label={label}>
      {properties.map(([name, property]) => (
        <Field
          key={name}
          label={property.title ?? sentence(name)}
          schema={inherit(property)}
          required={(required || value !== undefined) && schema.required?.includes(name)}
          value={map[name]}
          onChange={(inner) => change(withKey(map, name, inner))}
        />
      ))}
      <OtherKeys
        map={map}
        known={properties.map(([name]) => name)}
        schema={inherit({})}
        canAdd={!schema.properties}
        onChange={change}
      />
    </div>
  );
}

interface OtherKeysProps {
  map: JsonMap;
  known: string[];
  schema: Schema;
  canAdd: boolean;
  onChange: (map: JsonMap) => void;
}

function OtherKeys({ map, known, schema, canAdd, onChange }: OtherKeysProps) {
  // A renamed row keeps its identity, and with it the focus and its mode.
  const [rowIds, setRowIds] = useState<ReadonlyMap<string, string>>(new Map());
  const [added, setAdded] = useState<string>();

  function add() {
    let name = "field";
    for (let number = 2; Object.hasOwn(map, name); number++) name = `field${number}`;
    setRowIds(new Map(rowIds).set(name, `${name} ${Math.random()}`));
    setAdded(name);
    onChange({ ...map, [name]: null });
  }

  function rename(from: string, to: string): boolean {
    if (to === "" || Object.hasOwn(map, to)) return false;
    setRowIds(new Map(rowIds).set(to, rowIds.get(from) ?? from));
    onChange(Object.fromEntries(Object.entries(map).map(([name, value]) => [name === from ? to : name, value])));
    return true;
  }

  const names = Object.keys(map).filter((name) => !known.includes(name));
  return (
    <>
      {names.map((name) => (
        <Field
          key={rowIds.get(name) ?? name}
          label={name}
          heading={<KeyInput name={name} isNew={name === added} onRename={(to) => rename(name, to)} />}
          actions={
            <Button
              look="quiet"
              small
              icon={X}
              aria-label={`Remove ${name}`}
              onClick={() => onChange(withKey(map, name, undefined))}
            />
          }
          schema={schema}
          value={map[name]}
          onChange={(value) => onChange(withKey(map, name, value ?? null))}
        />
      ))}
      {canAdd && (
        <Button small icon={Plus} data-adds onClick={add}>
          Add field
        </Button>
      )}
    </>
  );
}

function KeyInput({ name, isNew, onRename }: { name: string; isNew: boolean; onRename: (to: string) => boolean }) {
  return (
    <input
      className="key-input grow"
      aria-label="Field name"
      defaultValue={name}
      autoFocus={isNew}
      spellCheck={false}
      onFocus={(event) => event.target.select()}
      onBlur={({ target }) => {
        if (!onRename(target.value.trim())) target.value = name;
      }}
    />
  );
}
