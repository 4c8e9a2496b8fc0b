import { Bell, Coins, MessageCircleQuestionMark, ShieldCheck, TriangleAlert, UserCheck } from "lucide-react";
import type { Answer, Request } from "../api/types";
import type { Tone } from "../ui/Notice";

export const KINDS = {
  approval: { name: "Approval", icon: UserCheck, tone: "warning" },
  consent: { name: "Tool consent", icon: ShieldCheck, tone: "warning" },
  budget: { name: "Budget", icon: Coins, tone: "warning" },
  input: { name: "Question", icon: MessageCircleQuestionMark, tone: "accent" },
  "in-doubt": { name: "Result unknown", icon: TriangleAlert, tone: "danger" },
  notice: { name: "Notice", icon: Bell, tone: "accent" },
} as const;

export const toneOf = ({ kind, status }: Request): Tone => (status === "open" ? KINDS[kind].tone : "neutral");

const VERDICTS: Record<Answer["decision"] | "expired" | "withdrawn", [string, Tone]> = {
  approve: ["Approved", "success"],
  decline: ["Declined", "danger"],
  submit: ["Answered", "success"],
  retry: ["Sent again", "accent"],
  done: ["Marked done", "success"],
  fail: ["Failed the step", "danger"],
  expired: ["Timed out", "neutral"],
  withdrawn: ["Withdrawn", "neutral"],
};

/** How a closed request ended. */
export function verdictOf({ kind, status, answer }: Request): [string, Tone] {
  if (kind === "notice" && answer) return ["Dismissed", "neutral"];
  return VERDICTS[answer?.decision ?? (status === "expired" ? status : "withdrawn")];
}
