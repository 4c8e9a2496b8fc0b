import { Rocket, RotateCcw } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { useHasRole } from "../account/roles";
import { useSummaries } from "../api/catalogue";
import DeployDialog from "../deployments/deploy/DeployDialog";
import { Button } from "../ui/Button";
import { RestoreDialog } from "./RestoreDialog";

export function VersionActions({ workflow, number }: { workflow: string; number: number }) {
  // An agent that needs grants approved hands its user such a link.
  const asked = useSearchParams()[0].get("deploy") ?? undefined;
  const [dialog, setDialog] = useState<"restore" | "deploy" | undefined>(asked ? "deploy" : undefined);
  const hasRole = useHasRole();
  const isPlaybook = useSummaries([workflow]).get(workflow)?.kind === "playbook";
  const close = () => setDialog(undefined);
  return (
    <>
      {hasRole("editor") && (
        <Button icon={RotateCcw} onClick={() => setDialog("restore")}>
          Restore v{number} to draft
        </Button>
      )}
      {hasRole("deployer") && !isPlaybook && (
        <Button look="primary" icon={Rocket} onClick={() => setDialog("deploy")}>
          Deploy v{number}
        </Button>
      )}
      {dialog === "restore" && <RestoreDialog name={workflow} number={number} onClose={close} />}
      {dialog === "deploy" && <DeployDialog workflow={workflow} version={number} deployment={asked} onClose={close} />}
    </>
  );
}
