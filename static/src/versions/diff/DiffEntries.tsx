import { findNode, withKey } from "../../document/model";
import type { Comparison } from "../comparison";
import { ChangeLine } from "./ChangeSummary";
import "./diff.css";
import type { Entry } from "./entries";
import { FieldChanges, Settings } from "./FieldChanges";

interface Props extends Pick<RowProps, "comparison" | "select"> {
  entries: Entry[];
  selected: string | undefined;
}

/** The changes as a list, in which the selected one shows its fields. */
export function DiffEntries({ entries, selected, ...shared }: Props) {
  return (
    <ul className="diff-entries">
      {entries.map((entry, index) => (
        <Row key={index} entry={entry} isOpen={entry.key === selected} {...shared} />
      ))}
    </ul>
  );
}

interface RowProps {
  entry: Entry;
  comparison: Comparison;
  isOpen: boolean;
  select: (ids: string[]) => void;
}

const reveal = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

function Row({ entry, comparison, isOpen, select }: RowProps) {
  const { key, change, node, connection, fields } = entry;
  const side = comparison[change === "added" ? "after" : "before"];
  const whole =
    isOpen && change !== "changed" && (connection ? withKey(connection, "change", undefined) : findNode(side, node));
  return (
    <li ref={isOpen ? reveal : undefined}>
      <button className="row" aria-expanded={isOpen} onClick={() => select(isOpen ? [] : [key])}>
        <ChangeLine entry={entry} />
      </button>
      {isOpen && fields.length > 0 && <FieldChanges changes={fields} />}
      {whole && <Settings of={whole} change={change} />}
    </li>
  );
}
