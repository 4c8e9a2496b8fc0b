import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { Problem } from "../api/types";
import { count } from "../ui/text";

export const errorsIn = (problems: Problem[]) => problems.filter(({ severity }) => severity === "error").length;

export function ProblemCount({ problems }: { problems: Problem[] }) {
  const errors = errorsIn(problems);
  const [Icon, tone, text] = errors
    ? [CircleAlert, "danger", count(errors, "error")]
    : problems.length
      ? [TriangleAlert, "warning", count(problems.length, "warning")]
      : [CircleCheck, "success", "No problems"];
  return (
    <span className="problem-count row" data-tone={tone}>
      <Icon />
      {text}
    </span>
  );
}
