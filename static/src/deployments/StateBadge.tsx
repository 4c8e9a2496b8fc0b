import type { ReactNode } from "react";
import { Badge } from "../ui/Notice";
import type { DeploymentSummary } from "./queries";
import { stateOf } from "./state";

export function StateBadge({ of: deployment, children }: { of: DeploymentSummary; children?: ReactNode }) {
  const { name, tone, icon } = stateOf(deployment);
  return (
    <Badge tone={tone} icon={icon}>
      {children ?? name}
    </Badge>
  );
}
