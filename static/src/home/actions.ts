// What can be done to a workflow as a whole.

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { body, client } from "../api/client";
import type { Draft } from "../api/types";
import type { DraftEditor } from "../editor/draft";
import { download } from "../ui/download";

export function useListRefresh() {
  const queries = useQueryClient();
  return () => queries.invalidateQueries({ queryKey: ["workflows"] });
}

/** Makes a workflow and opens it. */
export function useCreation(create: () => Promise<Draft>) {
  const refresh = useListRefresh();
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: create,
    onSuccess({ name }) {
      void refresh();
      navigate(`/workflows/${name}`);
    },
  });
}

export const changeWorkflow = (name: string, change: { name?: string; title?: string; archived?: boolean }) =>
  body(client.PATCH("/api/v1/workflows/{name}", { params: { path: { name } }, body: change }));

export const complain = (headline: string) => (error: Error) => {
  toast.error(headline, { description: error.message, duration: 10_000 });
};

export function useSetArchived(name: string): (archived: boolean) => void {
  const refresh = useListRefresh();
  return function setArchived(archived) {
    changeWorkflow(name, { archived }).then(
      () => {
        void refresh();
        toast(archived ? "Archived" : "Restored", {
          action: archived && { label: "Undo", onClick: () => setArchived(false) },
        });
      },
      complain(archived ? "Not archived" : "Not restored"),
    );
  };
}

/** From an editor it is what the user sees, whether or not that is saved. */
export async function exportWorkflow(name: string, editor?: DraftEditor): Promise<void> {
  const source = editor
    ? (await body(client.POST("/api/v1/sources/write", { body: { document: editor.state.document } }))).source
    : await body(client.GET("/api/v1/workflows/{name}/source", { params: { path: { name } }, parseAs: "text" }));
  download(`${name}.yaml`, source);
}
