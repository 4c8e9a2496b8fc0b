import { useId, type ComponentProps, type ReactNode } from "react";
import { Highlighted } from "./Highlighted";

interface Props extends Omit<ComponentProps<"textarea">, "onChange"> {
  label: string;
  hint?: string;
  /** Makes it a field for code. */
  language?: string;
  value: string;
  onChange: (text: string) => void;
}

export function Area({ label, hint, language, onChange, ...rest }: Props) {
  const id = useId();
  const area = { id, ...rest, onChange: ({ target }: { target: { value: string } }) => onChange(target.value) };
  return (
    <Labelled id={id} label={label} hint={hint}>
      {language === undefined ? (
        <textarea className="input tall" {...area} />
      ) : (
        <div className="input code-field">
          <div aria-hidden>
            <Highlighted language={language} text={`${rest.value}\n`} />
          </div>
          <textarea spellCheck={false} autoCapitalize="off" {...area} />
        </div>
      )}
    </Labelled>
  );
}

export function Labelled({
  id,
  label,
  hint,
  children,
}: {
  id: string;
  label: string;
  hint?: string;
  children: ReactNode;
}) {
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      {children}
      {hint && <p className="field-hint">{hint}</p>}
    </div>
  );
}
