import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useState } from "react";
import { useWorkflows } from "../api/catalogue";
import { body, client } from "../api/client";
import type { WorkflowSummary } from "../api/types";
import { dropStash } from "../editor/stash";
import { FormDialog } from "../ui/Dialog";
import { useCreation } from "./useCreation";

interface Props {
  onClose: () => void;
}

const create = (source: string) => body(client.POST("/api/v1/workflows", { body: { source } }));

function nameFor(title: string, taken: string[]): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const stem = words?.join("-").slice(0, 80) ?? "workflow";
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

export function NewDialog({ onClose }: Props) {
  const [title, setTitle] = useState("");
  const name = nameFor(title, useWorkflows().data?.map((workflow) => workflow.name) ?? []);
  const creation = useCreation(() => create(JSON.stringify({ name, title: title.trim(), nodes: [], connections: [] })));
  return (
    <FormDialog title="New workflow" verb="Create" action={creation} onClose={onClose}>
      <div className="field">
        <label className="field-label" htmlFor="new-title">
          Title
        </label>
        <input
          id="new-title"
          className="input"
          required
          autoComplete="off"
          placeholder="Triage support mail"
          value={title}
          onChange={(event) => setTitle(event.target.value)}
        />
        <p className="field-hint">
          Its name in addresses and the API will be <code>{name}</code>.
        </p>
      </div>
    </FormDialog>
  );
}

export function ImportDialog({ onClose }: Props) {
  const [source, setSource] = useState("");
  const creation = useCreation(() => create(source));
  return (
    <FormDialog
      title="Import a workflow"
      description="It becomes a draft. Nothing runs."
      verb="Import"
      wide
      action={creation}
      onClose={onClose}
    >
      <label className="file-drop row">
        <FileUp />
        Choose or drop a YAML or JSON file
        <input
          type="file"
          accept=".yaml,.yml,.json"
          onChange={(event) => void event.target.files?.[0]?.text().then(setSource)}
        />
      </label>
      <textarea
        className="input source"
        required
        wrap="off"
        spellCheck={false}
        aria-label="Source"
        placeholder="Or paste it here"
        value={source}
        onChange={(event) => setSource(event.target.value)}
      />
    </FormDialog>
  );
}

export function DeleteDialog({ workflow: { name, title }, onClose }: Props & { workflow: WorkflowSummary }) {
  const queries = useQueryClient();
  const deletion = useMutation({
    mutationFn: () => client.DELETE("/api/v1/workflows/{name}", { params: { path: { name } } }),
    onSuccess() {
      dropStash(name);
      return queries.invalidateQueries({ queryKey: ["workflows"] });
    },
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
