import { Minus, Pencil, Plus } from "lucide-react";
import { CHANGE_TONES, type Change } from "../../canvas/elements";
import { sentence } from "../../ui/text";
import type { Comparison } from "../comparison";
import "./changes.css";
import { entriesOf, type Entry } from "./entries";

const ICONS = { added: Plus, removed: Minus, changed: Pencil };

export function ChangeSummary({ title, comparison }: { title: string; comparison: Comparison }) {
  return (
    <div className="field">
      <h3 className="field-label">{title}</h3>
      <ul className="change-summary" aria-label={title} tabIndex={0}>
        {entriesOf(comparison).map((entry) => (
          <li key={entry.key} className="row">
            <ChangeLine entry={entry} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ChangeLine({ entry: { change, title, detail } }: { entry: Entry }) {
  return (
    <>
      <ChangeMark change={change} />
      <span className="truncate" title={title}>
        {title}
      </span>
      <span className="change-detail truncate">{detail}</span>
    </>
  );
}

export function ChangeMark({ change }: { change: Change }) {
  const Icon = ICONS[change];
  return (
    <span className="mark change-mark" data-tone={CHANGE_TONES[change]} role="img" aria-label={sentence(change)}>
      <Icon />
    </span>
  );
}
