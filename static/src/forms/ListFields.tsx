import { Plus, X } from "lucide-react";
import { useState } from "react";
import { asList } from "../document/model";
import { Button } from "../ui/Button";
import { Segments } from "../ui/Segments";
import { Control, type ControlProps } from "./Control";
import { startingValue } from "./schema";

export function ListFields({ label, schema, value, required, onChange }: ControlProps) {
  const list = asList(value);
  const unset = schema["x-unset"];
  const itemSchema = schema.items ?? {};
  const blank = itemSchema.type === "string" ? "" : (startingValue(itemSchema) ?? null);
  // Removing an item moves the later ones up, so their controls must start afresh.
  const [removals, setRemovals] = useState(0);

  function remove(index: number) {
    setRemovals(removals + 1);
    onChange(list.length > 1 || required || unset ? list.toSpliced(index, 1) : undefined);
  }

  return (
    <div className="stack tight" role="group" aria-label={label}>
      {unset && list.length === 0 && (
        <Segments
          label={label}
          choices={{ unset, none: "None" }}
          value={Array.isArray(value) ? "none" : "unset"}
          onChange={(choice) => onChange(choice === "none" ? [] : undefined)}
        />
      )}
      {list.map((item, index) => (
        <div className="list-item" key={`${removals} ${index}`}>
          <Control
            label={`${label} ${index + 1}`}
            schema={itemSchema}
            value={item}
            required
            onChange={(next) => onChange(list.with(index, next ?? blank))}
          />
          <Button
            look="quiet"
            small
            icon={X}
            aria-label={`Remove ${label} ${index + 1}`}
            onClick={() => remove(index)}
          />
        </div>
      ))}
      <Button small icon={Plus} data-adds aria-label={`Add to ${label}`} onClick={() => onChange([...list, blank])}>
        Add
      </Button>
    </div>
  );
}
