import { useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { client } from "../api/client";
import { FormDialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import { useUnpublished } from "./comparison";
import { ChangeSummary } from "./diff/ChangeSummary";
import { isEmpty } from "./queries";

export function RestoreDialog({ name, number, onClose }: { name: string; number: number; onClose: () => void }) {
  const unpublished = useUnpublished(name);
  const draft = unpublished.data;
  const [, navigate] = useLocation();
  const restore = useMutation({
    async mutationFn() {
      if (!draft) throw new Error("Wait until the draft has been compared.");
      // With the revision, the server refuses to replace edits that were not shown here.
      const call = { params: { path: { name, number } }, body: { revision: draft.revision } };
      await client.POST("/api/v1/workflows/{name}/versions/{number}/restore", call);
    },
    onSuccess() {
      toast.success(`The draft is now version ${number}`);
      navigate(`/workflows/${name}`);
    },
    onError: () => unpublished.refetch(),
  });
  const losesWork = draft && !isEmpty(draft.difference);
  return (
    <FormDialog
      title={`Restore version ${number} to the draft?`}
      description="Versions and deployments stay as they are."
      verb={losesWork ? "Discard and restore" : "Restore"}
      look={losesWork ? "danger" : "primary"}
      action={restore}
      onClose={onClose}
    >
      {!draft && <Unloaded queries={[unpublished]} rows={1} />}
      {draft && !losesWork && <Notice>The draft is the same as version {draft.latest}, so no step is lost.</Notice>}
      {losesWork && (
        <>
          <Notice tone="warning">
            The draft has changes since version {draft.latest}. To keep them, publish first.
          </Notice>
          <ChangeSummary title="What the draft would lose" comparison={draft} />
        </>
      )}
      <p className="field-hint">
        Positions and notes go back to those of version {number}. Pins stay, for the nodes that it has.
      </p>
    </FormDialog>
  );
}
