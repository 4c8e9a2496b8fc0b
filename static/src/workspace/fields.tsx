import { useId, useState, type ReactNode } from "react";
import type { Role } from "../account/roles";
import { FormDialog } from "../ui/Dialog";
import { sentence } from "../ui/text";
import { useChange, useGroups } from "./queries";

const ROLES: Record<Role, string> = {
  viewer: "Reads workflows, runs and the inbox",
  approver: "Also answers requests",
  editor: "Also edits, runs and publishes",
  deployer: "Also deploys, and sets triggers",
  admin: "Also manages members and connections",
};
const MOST_UNFILTERED = 8;

export function RoleField({ label, value, onChange }: { label: string; value: Role; onChange: (role: Role) => void }) {
  const name = useId();
  return (
    <Choices label={label}>
      {(Object.keys(ROLES) as Role[]).map((role) => (
        <label key={role} className="row">
          <input type="radio" name={name} checked={role === value} onChange={() => onChange(role)} />
          <strong>{sentence(role)}</strong>
          <span className="faint">{ROLES[role]}</span>
        </label>
      ))}
    </Choices>
  );
}

interface NamesProps {
  value: string[];
  onChange: (names: string[]) => void;
}

export function NamesField({ label, names, value, onChange }: NamesProps & { label: string; names: string[] }) {
  const [search, setSearch] = useState("");
  const finder = names.length > MOST_UNFILTERED && (
    <input
      className="input"
      type="search"
      aria-label={`Search ${label.toLowerCase()}`}
      placeholder="Search"
      value={search}
      onChange={({ target }) => setSearch(target.value)}
    />
  );
  return (
    <Choices label={label} above={finder}>
      {names
        .filter((name) => name.toLowerCase().includes(search.toLowerCase()))
        .map((name) => (
          <label key={name} className="row">
            <input
              type="checkbox"
              checked={value.includes(name)}
              onChange={({ target }) => onChange(target.checked ? [...value, name] : value.filter((n) => n !== name))}
            />
            <span className="truncate">{name}</span>
          </label>
        ))}
    </Choices>
  );
}

export function GroupsField(props: NamesProps) {
  const names = useGroups().data?.map(({ name }) => name) ?? [];
  return names.length > 0 && <NamesField label="Groups" names={names} {...props} />;
}

function Choices({ label, above, children }: { label: string; above?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <div className="field" role="group" aria-labelledby={id}>
      <span id={id} className="field-label">
        {label}
      </span>
      {above}
      <div className="access-choices">{children}</div>
    </div>
  );
}

export interface Question {
  title: string;
  description: string;
  verb: string;
  look?: "primary" | "danger";
  change: () => Promise<unknown>;
}

/** The dialog to render, and the function that opens it. */
export function useConfirmation() {
  const [question, ask] = useState<Question>();
  return [question && <Confirmation {...question} onClose={() => ask(undefined)} />, ask] as const;
}

function Confirmation({ change, ...dialog }: Question & { onClose: () => void }) {
  return <FormDialog look="danger" action={useChange(change, dialog.onClose)} {...dialog} />;
}
