import { Rocket, RotateCcw } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { useHasRole } from "../account/roles";
import { useSummaries } from "../api/callables";
import DeployDialog from "../deployments/deploy/DeployDialog";
import { Button } from "../ui/Button";
import { RestoreDialog } from "./RestoreDialog";

function mappingIn(search: URLSearchParams, prefix: string) {
  const pairs = [...search].filter(([key]) => key.startsWith(prefix));
  return pairs.length > 0 ? Object.fromEntries(pairs.map(([key, to]) => [key.slice(prefix.length), to])) : undefined;
}

export function VersionActions({ workflow, number }: { workflow: string; number: number }) {
  // An agent that needs grants approved hands its user such a link.
  const [search] = useSearchParams();
  const asked = search.get("deploy") ?? undefined;
  const mappings = { bindings: mappingIn(search, "bindings."), models: mappingIn(search, "models.") };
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
      {dialog === "deploy" && (
        <DeployDialog workflow={workflow} version={number} deployment={asked} mappings={mappings} onClose={close} />
      )}
    </>
  );
}
