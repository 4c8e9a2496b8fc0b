// What any part of a schema has, at any depth.

import { asMap, withKey, type JsonMap } from "../../document/model";
import { Field } from "../Field";
import { inside, type Path } from "../roster";
import type { Schema } from "../schema";
import { asKind, detailsOf, kindOf, KINDS, type Kind } from "./kinds";
import { Properties } from "./Properties";

export interface PartProps {
  name: string;
  schema: JsonMap;
  path: Path | undefined;
  isStateKey?: boolean;
  onChange: (schema: JsonMap) => void;
}

export function KindSelect({ name, schema, isStateKey = false, without, onChange }: PartProps & { without?: Kind }) {
  const kind = kindOf(schema);
  return (
    <select
      className="input"
      aria-label={`Type of ${name}`}
      value={kind ?? ""}
      onChange={({ target }) => onChange(asKind(schema, target.value as Kind, isStateKey))}
    >
      {!kind && <option value="">Custom</option>}
      {Object.entries(KINDS)
        .filter(([option]) => option !== without || option === kind)
        .map(([option, { name }]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
    </select>
  );
}

/** A group's fields, a list's items or a choice's options. */
export function Contents(props: PartProps & { isState?: boolean }) {
  const { name, schema, path, isState, onChange } = props;
  const kind = isState ? "group" : kindOf(schema);
  if (kind === "group") return <Properties {...props} />;
  if (kind === "choice") {
    const options = { title: "Options", type: "array", items: { type: "string" } };
    return <Keyword {...props} keyword="enum" field={options} whenEmpty={[""]} />;
  }
  if (kind !== "list") return null;
  const items = {
    name: `the items of ${name}`,
    schema: asMap(schema.items),
    path: inside(path, "items"),
    onChange: (next: JsonMap) => onChange({ ...schema, items: next }),
  };
  return (
    <>
      <div className="builder-items row">
        <span className="caption">Each item</span>
        <KindSelect {...items} />
      </div>
      <Contents {...items} />
    </>
  );
}

export function Details(props: PartProps) {
  const details = Object.entries(detailsOf(props.schema, kindOf(props.schema)));
  return (
    <div className="builder-details">
      {details
        .filter(([keyword]) => !(props.isStateKey && keyword === "default"))
        .map(([keyword, field]) => (
          <Keyword key={keyword} {...props} keyword={keyword} field={field} />
        ))}
    </div>
  );
}

export function Keyword(props: PartProps & { keyword: string; field: Schema; whenEmpty?: unknown }) {
  const { schema, path, keyword, field, whenEmpty, onChange } = props;
  return (
    <Field
      label={field.title ?? keyword}
      schema={field}
      path={inside(path, keyword)}
      value={schema[keyword]}
      onChange={(value) => onChange(withKey(schema, keyword, value ?? whenEmpty))}
    />
  );
}
