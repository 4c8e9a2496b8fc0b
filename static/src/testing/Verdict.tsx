import { CircleCheck, CircleDashed, CircleX } from "lucide-react";

const LOOKS = {
  passed: [CircleCheck, "success", "Passed"],
  failed: [CircleX, "danger", "Failed"],
  unknown: [CircleDashed, "neutral", "Not run"],
} as const;

export function Verdict({ fails }: { fails: boolean | undefined }) {
  const [Icon, tone, name] = LOOKS[fails === undefined ? "unknown" : fails ? "failed" : "passed"];
  return <Icon className="test-verdict" data-tone={tone} role="img" aria-label={name} />;
}
