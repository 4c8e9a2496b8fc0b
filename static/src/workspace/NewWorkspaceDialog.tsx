import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import { switchWorkspace } from "../api/workspace";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/TextField";

export default function NewWorkspaceDialog({ onClose }: { onClose: () => void }) {
  const [title, setTitle] = useState("");
  const creation = useMutation({
    mutationFn: () => body(client.POST("/api/v1/workspaces", { body: { title } })),
    onSuccess: ({ name }) => switchWorkspace(name, "/workspace"),
  });
  return (
    <FormDialog
      title="New workspace"
      description="It has its own workflows, runs, connections and members. You become its admin."
      verb="Create workspace"
      action={{ ...creation, isPending: creation.isPending || creation.isSuccess }}
      onClose={onClose}
    >
      <TextField
        label="Title"
        required
        maxLength={60}
        placeholder="Customer support"
        value={title}
        onChange={setTitle}
      />
    </FormDialog>
  );
}
