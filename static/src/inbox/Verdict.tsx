import type { Request } from "../api/types";
import { Data } from "../ui/Data";
import { Badge } from "../ui/Notice";
import { verdictOf } from "./kinds";

/** How a request was closed. */
export function Verdict({ request }: { request: Request }) {
  const { answer, approvals } = request;
  const [name, tone] = verdictOf(request);
  const edited = answer?.arguments && JSON.stringify(answer.arguments) !== JSON.stringify(request.arguments);
  return (
    <div className="stack tight">
      {answer?.value != null && <Data value={answer.value} />}
      <p className="row">
        <Badge tone={tone}>{name}</Badge>
        {answer && (
          <span className="faint">
            by {answer.decision === "approve" && approvals.length > 0 ? approvals.join(", ") : answer.by}
            {edited && ", with edits"}
          </span>
        )}
      </p>
      {answer?.comment && <p className="request-comment prose">{answer.comment}</p>}
    </div>
  );
}
