import { useId } from "react";

interface Props {
  label: string;
  choices: (readonly [value: string, text: string])[];
  value: string;
  onChange: (value: string) => void;
}

export function SelectField({ label, choices, value, onChange }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      <select id={id} className="input" value={value} onChange={({ target }) => onChange(target.value)}>
        {choices.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
