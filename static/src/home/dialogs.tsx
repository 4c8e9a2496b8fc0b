import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import type { DraftEditor } from "../editor/draft";
import { FormDialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { TextField } from "../ui/TextField";
import { changeWorkflow, useCreation, useListRefresh } from "./actions";

interface Props {
  name: string;
  title: string;
  onClose: () => void;
}

function nameFor(title: string, kind: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return words?.join("-").slice(0, 80) ?? kind;
}

const BLANKS = {
  workflow: { example: "Triage support mail", document: { nodes: [], connections: [] } },
  playbook: { example: "Roll back a bad release", document: { kind: "playbook", steps: [] } },
};

export function NewDialog({ kind = "workflow", onClose }: Pick<Props, "onClose"> & { kind?: keyof typeof BLANKS }) {
  const [title, setTitle] = useState("");
  const name = nameFor(title, kind);
  const source = JSON.stringify({ name, title: title.trim(), ...BLANKS[kind].document });
  const creation = useCreation(() => body(client.POST("/api/v1/workflows", { body: { source, renameIfTaken: true } })));
  const hint = (
    <>
      Its name in addresses and the API will be <code>{name}</code>, with a number if that is taken.
    </>
  );
  return (
    <FormDialog
      title={`New ${kind}`}
      description={kind === "playbook" && "Steps that an outside agent follows by itself."}
      verb="Create"
      action={creation}
      onClose={onClose}
    >
      <TextField
        label="Title"
        required
        placeholder={BLANKS[kind].example}
        hint={hint}
        value={title}
        onChange={setTitle}
      />
    </FormDialog>
  );
}

export function RenameDialog({ editor, onClose, ...old }: Props & { editor?: DraftEditor }) {
  const [startingTitle] = useState(old.title);
  const [title, setTitle] = useState(old.title);
  const [name, setName] = useState(old.name);
  const refresh = useListRefresh();
  const renaming = useMutation({
    async mutationFn() {
      await editor?.requireSaved();
      await changeWorkflow(old.name, { name, title: title === startingTitle ? undefined : title.trim() });
      await editor?.saver.refresh(name);
    },
    onSuccess() {
      void refresh();
      onClose();
    },
  });
  return (
    <FormDialog title="Rename workflow" verb="Rename" action={renaming} onClose={onClose}>
      <TextField label="Title" required maxLength={200} hint="What people see." value={title} onChange={setTitle} />
      <TextField
        label="Name"
        required
        maxLength={100}
        pattern="[A-Za-z0-9][A-Za-z0-9_\-]*"
        hint="What addresses, the API and other workflows use. Letters, digits, dashes and underscores."
        value={name}
        onChange={setName}
      />
      {name !== old.name && (
        <Notice tone="warning">
          Links and scripts that use <code>{old.name}</code> will stop working. Deployments, versions and past runs stay
          with the workflow. The name cannot change while another workflow calls this one.
        </Notice>
      )}
    </FormDialog>
  );
}

export function DeleteDialog({ name, title, onClose }: Props) {
  const deletion = useMutation({
    mutationFn: () => client.DELETE("/api/v1/workflows/{name}", { params: { path: { name } } }),
    onSuccess: useListRefresh(),
  });
  return (
    <FormDialog
      title={`Delete ${title}?`}
      description="This cannot be undone. Export it first if you may want it back."
      verb="Delete"
      look="danger"
      action={deletion}
      onClose={onClose}
    />
  );
}
