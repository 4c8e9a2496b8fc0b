import { Plus, X } from "lucide-react";
import { asMap, withKey, type JsonMap } from "../document/model";
import { Button } from "../ui/Button";
import { sentence } from "../ui/text";
import type { ControlProps } from "./Control";
import { Field } from "./Field";
import { NameInput } from "./NameInput";
import { inside } from "./roster";
import { useRows } from "./rows";
import type { Schema } from "./schema";

/** Whatever is inside a value of the language may be computed too. */
export const within = (outer: Schema, inner: Schema = {}) => (outer["x-value"] ? { "x-value": true, ...inner } : inner);

/** A field for each property of the schema, then one for each other key that the value has. */
export function MapFields(props: ControlProps & { nested?: boolean }) {
  const { label, schema, value, path, nested, required, onChange } = props;
  const map = asMap(value);
  const change = (next: JsonMap) => onChange(Object.keys(next).length > 0 || required ? next : undefined);
  return (
    <div className={nested ? "stack nest" : "stack"} role="group" aria-label={label}>
      {Object.entries(schema.properties ?? {}).map(([name, property]) => (
        <Field
          key={name}
          label={property.title ?? sentence(name)}
          schema={within(schema, property)}
          path={inside(path, name)}
          required={(required || value !== undefined || path !== undefined) && schema.required?.includes(name)}
          value={map[name]}
          onChange={(inner) => change(withKey(map, name, inner))}
        />
      ))}
      <OtherKeys {...props} map={map} onChange={change} />
    </div>
  );
}

function OtherKeys(props: Omit<ControlProps, "onChange"> & { map: JsonMap; onChange: (map: JsonMap) => void }) {
  const { map, schema, path, onChange } = props;
  const rows = useRows(map);
  const unused = schema["x-choices"]?.filter((name) => !Object.hasOwn(map, name));
  const names = Object.keys(map).filter((name) => !Object.hasOwn(schema.properties ?? {}, name));
  return (
    <>
      {names.map((name) => (
        <Field
          key={rows.idOf(name)}
          label={name}
          heading={
            <NameInput
              className="key-input"
              aria-label="Field name"
              name={name}
              choices={unused}
              autoFocus={name === rows.added}
              onRename={(to) => onChange(rows.renamed(name, to))}
            />
          }
          actions={
            <Button
              look="quiet"
              small
              icon={X}
              aria-label={`Remove ${name}`}
              onClick={() => onChange(withKey(map, name, undefined))}
            />
          }
          schema={within(schema, schema["x-others"])}
          path={inside(path, name)}
          value={map[name]}
          onChange={(value) => onChange(withKey(map, name, value ?? (typeof map[name] === "string" ? "" : null)))}
        />
      ))}
      {(!schema.properties || schema["x-others"]) && (
        <Button small icon={Plus} data-adds onClick={() => onChange({ ...map, [rows.add(unused?.[0])]: null })}>
          Add field
        </Button>
      )}
    </>
  );
}
