import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "../../ui/Button";

interface Props {
  noun: string;
  /** The number that the first goes by. */
  from: 0 | 1;
  count: number;
  at: number;
  onChange: (index: number) => void;
  children?: ReactNode;
}

/** One of many, by stepping or by typing its number. */
export function Picker({ noun, from, count, at, onChange, children }: Props) {
  const [typed, setTyped] = useState<string>();
  const last = count - 1 + from;
  const arrow = { look: "quiet", small: true } as const;
  const name = noun.toLowerCase();
  return (
    <div className="picker row">
      <span className="grow truncate">{children}</span>
      <label className="row">
        {noun}
        <input
          type="number"
          className="input"
          min={from}
          max={last}
          style={{ width: `${String(last).length + 3}ch` }}
          value={typed ?? at + from}
          onBlur={() => setTyped(undefined)}
          onChange={({ target }) => {
            setTyped(target.value);
            if (target.value && target.validity.valid) onChange(target.valueAsNumber - from);
          }}
        />
      </label>
      <span className="faint">{from ? `of ${last}` : `of 0–${last}`}</span>
      <span className="row icons">
        <Button
          {...arrow}
          icon={ChevronLeft}
          aria-label={`Previous ${name}`}
          disabled={at === 0}
          onClick={() => onChange(at - 1)}
        />
        <Button
          {...arrow}
          icon={ChevronRight}
          aria-label={`Next ${name}`}
          disabled={at === count - 1}
          onClick={() => onChange(at + 1)}
        />
      </span>
    </div>
  );
}
