import { useId, useState, type ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"input">, "name"> {
  name: string;
  choices?: string[];
  /** Throws a readable error to refuse. */
  onRename: (name: string) => void;
}

/** A name that other things refer to, so it changes only once it is typed in full. */
export function NameInput({ name, choices, onRename, ...rest }: Props) {
  const list = useId();
  const [typed, setTyped] = useState<string>();
  const [refusal, setRefusal] = useState("");

  function commit() {
    try {
      if (typed?.trim() && typed.trim() !== name) onRename(typed.trim());
      reset();
    } catch (error) {
      setRefusal((error as Error).message);
    }
  }

  function reset() {
    setTyped(undefined);
    setRefusal("");
  }

  return (
    <span className="name-input">
      <input
        className="input"
        value={typed ?? name}
        list={choices && list}
        spellCheck={false}
        autoComplete="off"
        aria-invalid={refusal !== ""}
        onFocus={(event) => rest.autoFocus && event.target.select()}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={commit}
        onKeyDown={(event) => {
          if (typed === undefined || (event.key !== "Enter" && event.key !== "Escape")) return;
          event.preventDefault();
          (event.key === "Enter" ? commit : reset)();
        }}
        {...rest}
      />
      <Choices id={list} choices={choices} />
      {refusal && (
        <span className="field-error" role="alert">
          {refusal}
        </span>
      )}
    </span>
  );
}

export function Choices({ id, choices }: { id: string; choices?: string[] }) {
  return (
    <datalist id={id}>
      {choices?.map((choice) => (
        <option key={choice} value={choice} />
      ))}
    </datalist>
  );
}
