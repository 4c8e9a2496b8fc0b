import { useId, type ReactNode } from "react";

interface Props {
  label: string;
  choices: (readonly [value: string, text: string])[];
  value: string;
  onChange: (value: string) => void;
  /** A button that finds more than the choices. */
  finder?: ReactNode;
}

export function SelectField({ label, choices, value, onChange, finder }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      <div className="findable">
        <select id={id} className="input" value={value} onChange={({ target }) => onChange(target.value)}>
          {choices.map(([choice, text]) => (
            <option key={choice} value={choice}>
              {text}
            </option>
          ))}
        </select>
        {finder}
      </div>
    </div>
  );
}
