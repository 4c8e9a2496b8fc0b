import { ToggleGroup } from "radix-ui";

interface Props<Choice extends string> {
  label: string;
  choices: Partial<Record<Choice, string>>;
  value: Choice;
  onChange: (choice: Choice) => void;
}

/** One choice of a few, all in view. */
export function Segments<Choice extends string>({ label, choices, value, onChange }: Props<Choice>) {
  return (
    <ToggleGroup.Root
      type="single"
      className="segments"
      aria-label={label}
      value={value}
      onValueChange={(choice) => {
        if (choice) onChange(choice as Choice);
      }}
    >
      {Object.entries<string | undefined>(choices).map(([choice, text]) => (
        <ToggleGroup.Item key={choice} value={choice}>
          {text}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
