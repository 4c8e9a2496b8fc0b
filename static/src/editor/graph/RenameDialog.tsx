import { useState } from "react";
import { asText, findNode } from "../../document/model";
import { FormDialog } from "../../ui/Dialog";
import type { Desk } from "./desk";

export function RenameDialog({ desk, id, onClose }: { desk: Desk; id: string; onClose: () => void }) {
  const [label, setLabel] = useState(asText(findNode(desk.document, id)?.label));
  const [newId, setNewId] = useState(id);
  const [error, setError] = useState<Error | null>(null);

  function mutate() {
    try {
      desk.commands?.rename(id, newId.trim(), label.trim());
      onClose();
    } catch (refusal) {
      setError(refusal as Error);
    }
  }

  return (
    <FormDialog
      title="Rename node"
      description="The label is shown on the card. Expressions use the id, and are rewritten to follow it."
      verb="Rename"
      action={{ mutate, isPending: false, error }}
      onClose={onClose}
    >
      <label className="field">
        <span className="field-label">Label</span>
        <input className="input" value={label} onChange={({ target }) => setLabel(target.value)} />
      </label>
      <label className="field">
        <span className="field-label">Id</span>
        <input className="input" spellCheck={false} value={newId} onChange={({ target }) => setNewId(target.value)} />
      </label>
    </FormDialog>
  );
}
