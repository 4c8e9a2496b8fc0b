import { useMutation } from "@tanstack/react-query";
import { useDeferredValue, useMemo, useState } from "react";
import { Code } from "../forms/lazy";
import { complain } from "../home/actions";
import { FormDialog } from "../ui/Dialog";
import { FileDrop, textOf } from "../ui/FileDrop";
import { Notice } from "../ui/Notice";
import { count } from "../ui/text";
import { namesIn } from "./sources";

interface Props {
  title: string;
  verb: string;
  start: string;
  takesFile?: boolean;
  /** The cases that one of the same name would replace. */
  replaceable?: string[];
  save: (source: string) => Promise<unknown>;
  onClose: () => void;
}

export function SourceDialog({ title, verb, start, takesFile, replaceable = [], save, onClose }: Props) {
  const [source, setSource] = useState(start);
  const [warnedOf, setWarnedOf] = useState(start);
  const saving = useMutation({ mutationFn: () => save(source) });
  const settled = useDeferredValue(source);
  const replaced = useMemo(() => namesIn(settled), [settled]).filter((name) => replaceable.includes(name));
  // A stray Escape or a click beside the dialog must not cost what was typed.
  const close = () => ([start, warnedOf].includes(source) ? onClose() : setWarnedOf(source));
  return (
    <FormDialog
      title={title}
      description="A case has a name, an input, mocks and answers by node, and what to expect: status, outcome, output, error, visits or inputs."
      verb={replaced.length > 0 ? `${verb} and replace` : verb}
      wide
      action={saving}
      onClose={close}
    >
      {takesFile && <FileDrop onFiles={(files) => void textOf(files).then(setSource, complain("Not imported"))} />}
      <div className="tests-source">
        <Code label="YAML" language="yaml" text={source} placeholder="Paste YAML here" onChange={setSource} />
      </div>
      {replaced.length > 0 && (
        <Notice tone="warning">
          This replaces {count(replaced.length, "case")} of the same name: {replaced.join(", ")}.
        </Notice>
      )}
      {source !== start && source === warnedOf && (
        <Notice tone="warning">This is not saved. Close again to discard it.</Notice>
      )}
    </FormDialog>
  );
}
