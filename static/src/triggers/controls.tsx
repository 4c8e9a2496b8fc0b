import type { ComponentProps, ReactNode } from "react";
import { Field } from "../forms/Field";
import type { Schema } from "../forms/schema";
import { Fold } from "../ui/Fold";
import { SelectField } from "../ui/SelectField";
import { TextField as Text } from "../ui/TextField";
import type { Kind, Settings } from "./model";

export interface FieldsProps<K extends Kind> {
  settings: Extract<Settings, { type: K }>;
  change: (part: Partial<Extract<Settings, { type: K }>>) => void;
}

interface Labelled<Value> {
  label: string;
  hint?: string;
  value: Value | null | undefined;
  onChange: (value: Value | undefined) => void;
}

type TextProps = Labelled<string> & Omit<ComponentProps<"input">, "value" | "onChange">;

/** Empty text stands for none. */
export function TextField({ value, onChange, ...rest }: TextProps) {
  return <Text spellCheck={false} value={value ?? ""} onChange={(text) => onChange(text || undefined)} {...rest} />;
}

/** The choice "" stands for none. */
export function ChoiceField<Choice extends string>(props: Labelled<Choice> & { choices: Record<string, string> }) {
  const { label, value, choices, onChange } = props;
  return (
    <SelectField
      label={label}
      choices={Object.entries(choices)}
      value={value ?? Object.keys(choices)[0] ?? ""}
      onChange={(choice) => onChange((choice || undefined) as Choice | undefined)}
    />
  );
}

/** One of the editor's own fields. */
export function SchemaField<Value>({ label, hint, value, onChange, ...schema }: Labelled<Value> & Schema) {
  return (
    <Field
      label={label}
      schema={{ ...schema, description: hint }}
      value={value ?? undefined}
      onChange={(changed) => onChange(changed as Value | undefined)}
    />
  );
}

export function ValueField({ example, ...field }: Labelled<unknown> & { example: string }) {
  return <SchemaField {...field} x-value x-mode="expr" examples={[example]} />;
}

export function More({ isUsed, children }: { isUsed: unknown; children: ReactNode }) {
  return (
    <Fold className="trigger-more" summary="More settings" startOpen={Boolean(isUsed)}>
      <div className="stack">{children}</div>
    </Fold>
  );
}
