import { ArrowRight } from "lucide-react";
import type { Mapping } from "./target";

interface Props {
  noun: string;
  /** The names in the workflow. */
  used: string[];
  configured: string[];
  mapping: Mapping;
  onChange: (mapping: Mapping) => void;
}

/** For each name that the workflow uses, which configured one stands behind it. */
export function Mappings({ noun, used, configured, mapping, onChange }: Props) {
  const targets = new Map(Object.entries(mapping));
  return used.map((name) => (
    <label key={name} className="deploy-mapping">
      <span className="truncate">
        <span className="faint">{noun}</span> <code>{name}</code>
      </span>
      <ArrowRight className="faint" />
      <select
        className="input"
        aria-label={`${noun} ${name}`}
        value={targets.get(name) ?? name}
        onChange={({ target }) => onChange({ ...mapping, [name]: target.value })}
      >
        {[...new Set([name, targets.get(name) ?? name, ...configured])].map((choice) => (
          <option key={choice} value={choice}>
            {configured.includes(choice) ? choice : `${choice} (not configured)`}
          </option>
        ))}
      </select>
    </label>
  ));
}
