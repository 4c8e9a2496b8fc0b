import { Rocket, RotateCcw } from "lucide-react";
import { useState } from "react";
import { useHasRole } from "../account/roles";
import DeployDialog from "../deployments/deploy/DeployDialog";
import { Button } from "../ui/Button";
import { RestoreDialog } from "./RestoreDialog";

export function VersionActions({ workflow, number }: { workflow: string; number: number }) {
  const [dialog, setDialog] = useState<"restore" | "deploy">();
  const hasRole = useHasRole();
  const close = () => setDialog(undefined);
  return (
    <>
      {hasRole("editor") && (
        <Button icon={RotateCcw} onClick={() => setDialog("restore")}>
          Restore v{number} to draft
        </Button>
      )}
      {hasRole("deployer") && (
        <Button look="primary" icon={Rocket} onClick={() => setDialog("deploy")}>
          Deploy v{number}
        </Button>
      )}
      {dialog === "restore" && <RestoreDialog name={workflow} number={number} onClose={close} />}
      {dialog === "deploy" && <DeployDialog workflow={workflow} version={number} onClose={close} />}
    </>
  );
}
