import { Ban, Check, Clock, Hand, LoaderCircle, X, type LucideIcon } from "lucide-react";
import type { Tone } from "../ui/Notice";

interface State {
  name: string;
  tone: Tone;
  icon: LucideIcon;
}

const SHARED = {
  running: { name: "Running", tone: "accent", icon: LoaderCircle },
  waiting: { name: "Waiting", tone: "warning", icon: Clock },
  failed: { name: "Failed", tone: "danger", icon: X },
  cancelled: { name: "Cancelled", tone: "neutral", icon: Ban },
} satisfies Record<string, State>;

export const STEP_STATES = {
  ...SHARED,
  asking: { name: "Needs an answer", tone: "warning", icon: Hand },
  done: { name: "Done", tone: "success", icon: Check },
} satisfies Record<string, State>;

export const RUN_STATES = {
  queued: { name: "Queued", tone: "neutral", icon: Clock },
  ...SHARED,
  completed: { name: "Completed", tone: "success", icon: Check },
} satisfies Record<string, State>;

export type StepStatus = keyof typeof STEP_STATES;
export type RunStatus = keyof typeof RUN_STATES;

export const hasEnded = (status: RunStatus | undefined) =>
  status === "completed" || status === "failed" || status === "cancelled";
