import { useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { useMayEdit } from "../api/catalogue";
import { client } from "../api/client";
import { nodesOf } from "../document/model";
import type { DraftEditor } from "../editor/draft";
import { useDraft, useSession } from "../editor/session";
import { Button } from "../ui/Button";

export function ReleaseActions() {
  const { editor, show } = useSession();
  const isEmpty = useDraft(({ document }) => nodesOf(document).length === 0);
  const publish = usePublish(editor, () => show("problems"));
  if (!useMayEdit()) return null;
  return (
    <Button disabled={isEmpty} busy={publish.isPending} onClick={() => publish.mutate()}>
      Publish
    </Button>
  );
}

function usePublish(editor: DraftEditor, showProblems: () => void) {
  const queries = useQueryClient();
  return useMutation({
    async mutationFn() {
      await editor.requireSaved();
      return client.POST("/api/v1/workflows/{name}/versions", { params: { path: { name: editor.state.saved.name } } });
    },
    onSuccess({ data, response }) {
      const version = `version ${data?.number ?? ""}`;
      if (response.status === 201)
        toast.success(`Published ${version}`, { description: "It can now be deployed, or called as a child." });
      else toast(`Nothing that affects a run has changed since ${version}`);
      void queries.invalidateQueries({ queryKey: ["workflows"] });
    },
    onError(error) {
      toast.error("Not published", { description: error.message });
      if (editor.state.saved.problems.some(({ severity }) => severity === "error")) showProblems();
    },
  });
}
