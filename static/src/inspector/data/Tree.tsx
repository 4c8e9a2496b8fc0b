import { Braces, Brackets, ChevronRight, CircleDashed, Hash, ToggleLeft, Type, type LucideIcon } from "lucide-react";
import { useCallback, useMemo, useState, type DragEvent, type ReactNode } from "react";
import { REFERENCE } from "../../forms/assistant";
import { KIND_NAMES, kindOf } from "../../forms/known";
import { Leaf } from "../../ui/Data";
import { count } from "../../ui/text";
import { rowsOf, type Branch, type Row } from "./outline";
import { Rows } from "./Rows";

const ICONS: Partial<Record<string, LucideIcon>> = {
  string: Type,
  number: Hash,
  boolean: ToggleLeft,
  array: Brackets,
  object: Braces,
};

interface Props {
  label: string;
  roots: Branch[];
  /** With this, each row can be dragged to a field, and has this control for doing the same without a mouse. */
  sender?: (reference: string) => ReactNode;
}

export function Tree({ label, roots, sender }: Props) {
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const rows = useMemo(() => rowsOf(roots, folds), [roots, folds]);
  const keyOf = useCallback((index: number) => (rows[index] as Row).reference, [rows]);

  function draw(index: number) {
    const row = rows[index] as Row;
    const { name, reference, heading, depth, size, isOpen, known } = row;
    const Icon = ICONS[kindOf(known)] ?? CircleDashed;
    const startDrag = (event: DragEvent) => event.dataTransfer.setData(REFERENCE, reference);
    return (
      <div className="tree-row" data-heading={heading ? true : undefined} style={{ paddingLeft: 6 + depth * 14 }}>
        {size > 0 ? (
          <button
            type="button"
            className="tree-fold"
            aria-label={name}
            aria-expanded={isOpen}
            onClick={() => setFolds(new Map(folds).set(reference, !isOpen))}
          >
            <ChevronRight />
          </button>
        ) : (
          <span className="tree-fold" />
        )}
        <span className="tree-key" title={sender && reference} draggable={!!sender} onDragStart={startDrag}>
          {heading ?? (
            <>
              <Icon />
              <span className="truncate">{name}</span>
            </>
          )}
        </span>
        <span className="tree-value">{summaryOf(row)}</span>
        {sender?.(reference)}
      </div>
    );
  }

  return <Rows className="tree" label={label} count={rows.length} rowHeight={28} keyOf={keyOf} row={draw} />;
}

function summaryOf({ known, size, isOpen, heading }: Row): ReactNode {
  const { value } = known;
  if (value === undefined) return <span className="faint">{heading ? "No data yet" : KIND_NAMES[kindOf(known)]}</span>;
  if (size === 0) return <Leaf value={value} atOnce={160} />;
  const isList = Array.isArray(value);
  return (isList || !isOpen) && <span className="faint">{count(size, isList ? "item" : "field")}</span>;
}
