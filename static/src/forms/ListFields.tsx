import { ArrowUp, Plus, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { asList } from "../document/model";
import { Button } from "../ui/Button";
import { Segments } from "../ui/Segments";
import type { ControlProps } from "./Control";
import { Field } from "./Field";
import { within } from "./MapFields";
import { inside } from "./roster";
import { startingValue } from "./schema";

const AT_ONCE = 50;

export function ListFields({ label, schema, value, path, required, onChange }: ControlProps) {
  const list = asList(value);
  const unset = schema["x-unset"];
  const itemSchema = within(schema, schema.items);
  const blank = itemSchema.type === "string" && !itemSchema.enum ? "" : (startingValue(itemSchema) ?? null);
  const [shown, setShown] = useState(AT_ONCE);
  // When items change places their controls start afresh, or one would keep another's mode.
  const [moves, setMoves] = useState(0);
  const group = useRef<HTMLDivElement>(null);
  const [added, setAdded] = useState<{ index: number }>();

  useEffect(() => {
    const item = added && group.current?.querySelectorAll(":scope > .field")[added.index];
    item?.querySelector<HTMLElement>("input, textarea")?.focus();
  }, [added]);

  function add() {
    onChange([...list, blank]);
    setAdded({ index: list.length });
  }

  function rearrange(items: unknown[]) {
    setMoves(moves + 1);
    onChange(items.length > 0 || required || unset ? items : undefined);
  }

  const actionsOf = (index: number) => (
    <>
      {itemSchema.properties && index > 0 && (
        <Button
          look="quiet"
          small
          icon={ArrowUp}
          aria-label={`Move ${label} ${index + 1} up`}
          onClick={() => rearrange(list.toSpliced(index - 1, 2, list[index], list[index - 1]))}
        />
      )}
      <Button
        look="quiet"
        small
        icon={X}
        aria-label={`Remove ${label} ${index + 1}`}
        onClick={() => rearrange(list.toSpliced(index, 1))}
      />
    </>
  );
  return (
    <div ref={group} className="stack tight" role="group" aria-label={label}>
      {unset && list.length === 0 && (
        <Segments
          label={label}
          choices={{ unset, none: "None" }}
          value={Array.isArray(value) ? "none" : "unset"}
          onChange={(choice) => onChange(choice === "none" ? [] : undefined)}
        />
      )}
      {list.slice(0, shown).map((item, index) => (
        <Field
          key={`${moves} ${index}`}
          bare
          label={`${label} ${index + 1}`}
          schema={itemSchema}
          path={inside(path, index)}
          value={item}
          required
          actions={actionsOf(index)}
          onChange={(next) =>
            onChange(list.with(index, next ?? (itemSchema["x-value"] && blank !== "" ? null : blank)))
          }
        />
      ))}
      {list.length > shown ? (
        <button type="button" className="link" onClick={() => setShown(shown * 2)}>
          Show more of {list.length.toLocaleString()}
        </button>
      ) : (
        <Button small icon={Plus} data-adds aria-label={`Add to ${label}`} onClick={add}>
          Add
        </Button>
      )}
    </div>
  );
}
