import { Activity, Archive, ArchiveRestore, Copy, Download, Ellipsis, PencilLine, Trash2 } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useMayEdit } from "../api/catalogue";
import { body, client } from "../api/client";
import type { DraftEditor } from "../editor/draft";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { complain, exportWorkflow, useCreation, useSetArchived } from "./actions";
import { DeleteDialog, RenameDialog } from "./dialogs";

interface Props {
  label: string;
  workflow: { name: string; title: string; archived: boolean };
  /** If it is open. */
  editor?: DraftEditor;
}

export function WorkflowMenu({ label, workflow, editor }: Props) {
  const { name, archived } = workflow;
  const [, navigate] = useLocation();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const mayEdit = useMayEdit();
  const setArchived = useSetArchived(name);
  const duplicate = useCreation(async () => {
    await editor?.requireSaved();
    return body(client.POST("/api/v1/workflows/{name}/copy", { params: { path: { name } } }));
  });
  const close = () => setDialog(undefined);
  return (
    <>
      <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={label} />}>
        <MenuItem icon={Activity} onSelect={() => navigate(`/runs?workflow=${name}`)}>
          Past runs
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => void exportWorkflow(name, editor).catch(complain("Not exported"))}>
          Export YAML
        </MenuItem>
        {mayEdit && (
          <>
            <MenuItem icon={PencilLine} onSelect={() => setDialog("rename")}>
              Rename
            </MenuItem>
            <MenuItem icon={Copy} onSelect={() => duplicate.mutate(undefined, { onError: complain("Not duplicated") })}>
              Duplicate
            </MenuItem>
            <MenuItem icon={archived ? ArchiveRestore : Archive} onSelect={() => setArchived(!archived)}>
              {archived ? "Restore" : "Archive"}
            </MenuItem>
          </>
        )}
        {mayEdit && archived && !editor && (
          <MenuItem icon={Trash2} danger onSelect={() => setDialog("delete")}>
            Delete
          </MenuItem>
        )}
      </Menu>
      {dialog === "rename" && <RenameDialog {...workflow} editor={editor} onClose={close} />}
      {dialog === "delete" && <DeleteDialog {...workflow} onClose={close} />}
    </>
  );
}
