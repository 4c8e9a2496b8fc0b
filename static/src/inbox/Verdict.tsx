import type { Request } from "../api/types";
import { Data } from "../ui/Data";
import { Badge, type Tone } from "../ui/Notice";

const VERDICTS: Partial<Record<string, [string, Tone]>> = {
  approve: ["Approved", "success"],
  decline: ["Declined", "danger"],
  submit: ["Answered", "success"],
  retry: ["Sent again", "accent"],
  done: ["Marked done", "success"],
  fail: ["Failed the step", "danger"],
  expired: ["Timed out", "neutral"],
  withdrawn: ["Withdrawn", "neutral"],
};

/** How a request was closed. */
export function Verdict({ request: { kind, status, answer } }: { request: Request }) {
  const [name, tone] = kind === "notice" ? ["Dismissed"] : (VERDICTS[answer?.decision ?? status] ?? [status]);
  return (
    <div className="stack tight">
      {answer?.value != null && <Data value={answer.value} />}
      <p className="row">
        <Badge tone={tone}>{name}</Badge>
        {answer && <span className="faint">by {answer.by}</span>}
      </p>
      {answer?.comment && <p className="request-comment prose">{answer.comment}</p>}
    </div>
  );
}
