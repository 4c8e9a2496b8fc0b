import { CirclePause, OctagonAlert, Radio } from "lucide-react";
import type { DeploymentSummary } from "./queries";

const STATES = {
  live: { name: "Live", tone: "success", icon: Radio },
  paused: { name: "Paused", tone: "warning", icon: CirclePause },
  blocked: { name: "Blocked", tone: "danger", icon: OctagonAlert },
} as const;

/** Blocked comes first, as resuming would not help. */
export const stateOf = ({ blocked, paused }: DeploymentSummary) =>
  STATES[blocked ? "blocked" : paused ? "paused" : "live"];
