import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import type { Run } from "../api/types";
import { titleOf } from "../document/model";
import { startingValue } from "../forms/schema";
import { FormDialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import type { DraftEditor } from "./draft";
import { InputForm, inputSchemaOf } from "./InputForm";
import { PinText } from "./PinText";

/** So that closing the dialog to mend something loses nothing that was typed into it. */
const typedInput = new WeakMap<DraftEditor, unknown>();

interface Props {
  editor: DraftEditor;
  /** The input of the run on the canvas, to run with again. */
  lastInput: unknown;
  onStarted: (run: Run) => void;
  onClose: () => void;
}

export function RunDialog({ editor, lastInput, onStarted, onClose }: Props) {
  const { document, saved } = editor.state;
  const [input, setInput] = useState(
    () => typedInput.get(editor) ?? lastInput ?? startingValue(inputSchemaOf(document)),
  );
  function change(value: unknown) {
    typedInput.set(editor, value);
    setInput(value);
  }
  const start = useMutation({
    async mutationFn() {
      await editor.requireSaved();
      const call = { params: { path: { name: saved.name } }, body: { input: input ?? {} } };
      return body(client.POST("/api/v1/workflows/{name}/runs", call));
    },
    onSuccess(run) {
      typedInput.delete(editor);
      onStarted(run);
    },
  });
  return (
    <FormDialog
      title={`Run ${titleOf(document)}`}
      description="A test run of this draft. Its tool calls are real."
      verb="Start run"
      action={start}
      onClose={onClose}
    >
      <InputForm document={document} value={input} onChange={change} />
      {saved.pinned.length > 0 && (
        <Notice tone="pinned">
          <PinText document={document} pinned={saved.pinned} />
        </Notice>
      )}
    </FormDialog>
  );
}
