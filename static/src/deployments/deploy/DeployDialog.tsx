import { useQuery } from "@tanstack/react-query";
import { Tag } from "lucide-react";
import { useState } from "react";
import { useWorkflowChoices } from "../../search/workflowChoices";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { SelectField } from "../../ui/SelectField";
import { Empty, Unloaded } from "../../ui/States";
import { fetchVersion, fetchVersions, RELEASES } from "../../versions/queries";
import { useDeployments } from "../queries";
import "./deploy.css";
import { DeployForm } from "./DeployForm";
import type { Mapping } from "./target";

export interface Wish {
  /** By default the latest. */
  version?: number;
  /** Null for a new one. By default the workflow's first, if it has any. */
  deployment?: string | null;
  /** Each is by default what the deployment has now. */
  mappings?: { bindings?: Mapping; models?: Mapping };
  onClose: () => void;
}

export default function DeployDialog({ workflow, ...wish }: Wish & { workflow: string }) {
  const [versions, deployments] = [useOffered(workflow, wish.version), useDeployments()];
  // What an earlier page left in the cache may lack the latest version, or the current bindings.
  const isFresh = versions.isFetchedAfterMount && deployments.isFetchedAfterMount;
  const description = "New runs use the version that you choose, and can do only what you approve here.";
  return (
    <Dialog title={`Deploy ${workflow}`} description={description} wide onClose={wish.onClose}>
      {!isFresh || !versions.data || !deployments.data ? (
        <Unloaded queries={[versions, deployments]} />
      ) : versions.data.length === 0 ? (
        <NothingPublished />
      ) : (
        <DeployForm workflow={workflow} versions={versions.data} deployments={deployments.data} wish={wish} />
      )}
    </Dialog>
  );
}

/** The latest page of versions, and an older one if it was chosen in the history. */
const useOffered = (workflow: string, wished: number | undefined) =>
  useQuery({
    queryKey: [RELEASES, "offered", workflow, wished],
    async queryFn() {
      const { items } = await fetchVersions(workflow);
      const isListed = wished === undefined || items.some(({ number }) => number === wished);
      return isListed ? items : [...items, await fetchVersion(workflow, wished)];
    },
  });

/** First asks which workflow. */
export function NewDeploymentDialog({ onClose }: { onClose: () => void }) {
  const [picked, pick] = useState<string>();
  const { first, choices, finder } = useWorkflowChoices(picked, pick, { kind: "workflow", published: true });
  const [workflow, setWorkflow] = useState<string>();
  const choice = picked ?? choices[0]?.[0];
  if (workflow) return <DeployDialog workflow={workflow} deployment={null} onClose={onClose} />;
  if (!choice) {
    return (
      <Dialog title="New deployment" onClose={onClose}>
        {first.data ? <NothingPublished /> : <Unloaded queries={[first]} />}
      </Dialog>
    );
  }
  const action = { mutate: () => setWorkflow(choice), isPending: false, error: null };
  return (
    <FormDialog
      title="New deployment"
      description="Any workflow with a published version can be deployed."
      verb="Continue"
      action={action}
      onClose={onClose}
    >
      <SelectField label="Workflow" choices={choices} finder={finder} value={choice} onChange={pick} />
    </FormDialog>
  );
}

const NothingPublished = () => (
  <Empty icon={Tag} title="Nothing is published yet">
    A deployment runs a published version. Press Publish in the editor first.
  </Empty>
);
