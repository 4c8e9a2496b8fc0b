import { Markdown } from "../chat/Markdown";
import { isMap } from "../document/model";
import type { Schema } from "../forms/schema";
import { Data } from "../ui/Data";

/** A run's output, under the titles of its schema. */
export function Output({ schema, value }: { schema: Schema; value: unknown }) {
  const entries = isMap(value) ? Object.entries(value) : [[schema.title ?? "Result", value] as const];
  if (entries.length === 0) return null;
  return (
    <dl className="hosted-output stack">
      {entries.map(([name, item]) => (
        <div key={name}>
          <dt className="caption">{schema.properties?.[name]?.title ?? name}</dt>
          <dd>
            <Item value={item} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Item({ value }: { value: unknown }) {
  if (typeof value === "string") return <Markdown text={value} />;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return typeof value === "number" ? value : <Data value={value} unfolded />;
}
