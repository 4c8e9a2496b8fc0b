import { Bell, Coins, MessageCircleQuestionMark, ShieldCheck, TriangleAlert, UserCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Request } from "../api/types";
import { Ago } from "../ui/Ago";
import { Data } from "../ui/Data";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";
import { Acknowledgement, Decision, DoubtChoice, Reply } from "./answers";
import { Call } from "./Call";
import "./inbox.css";
import { Verdict } from "./Verdict";

const KINDS = {
  approval: { name: "Approval", icon: UserCheck, Form: Decision },
  consent: { name: "Tool consent", icon: ShieldCheck, Form: Decision },
  budget: { name: "Budget", icon: Coins, Form: Decision },
  input: { name: "Question", icon: MessageCircleQuestionMark, Form: Reply },
  "in-doubt": { name: "Result unknown", icon: TriangleAlert, Form: DoubtChoice },
  notice: { name: "Notice", icon: Bell, Form: Acknowledgement },
};

/** A request of any kind, open or closed, in the inbox or beside the canvas. */
export function RequestCard({ request, origin }: { request: Request; origin?: ReactNode }) {
  const { name, icon: Icon, Form } = KINDS[request.kind];
  const { title, status } = request;
  const isOpen = status === "open";
  const tone = !isOpen
    ? "neutral"
    : request.kind === "in-doubt"
      ? "danger"
      : request.kind === "notice"
        ? "accent"
        : "warning";
  return (
    <article className="request sheet" aria-label={`${name}: ${title}`}>
      <header className="row" data-tone={tone}>
        <Icon />
        <strong>{name}</strong>
        {origin}
        <span className="grow" />
        <Ago at={request.closedAt ?? request.createdAt} />
      </header>
      <div className="request-body stack">
        <div className="stack tight">
          <h3 className="prose">{title}</h3>
          <Details request={request} />
          {isOpen && <Terms request={request} />}
        </div>
        {isOpen && request.canAnswer ? (
          // Another approver's edit replaces the arguments under review.
          <Form key={JSON.stringify(request.arguments)} request={request} />
        ) : (
          <>
            <Call tool={request.tool} value={request.answer?.arguments ?? request.arguments} />
            {isOpen ? <Notice>This is waiting for someone else's answer.</Notice> : <Verdict request={request} />}
          </>
        )}
      </div>
    </article>
  );
}

function Details({ request: { kind, details } }: { request: Request }) {
  if (details == null) return null;
  const given =
    typeof details === "string" ? <p className="request-details prose">{details}</p> : <Data value={details} />;
  if (kind !== "in-doubt") return given;
  return (
    <>
      <p className="request-details">
        This call was sent, but no reply was recorded, so it may or may not have taken effect. Look in the other system,
        then say what you found.
      </p>
      <Fold summary={<span className="caption">What went wrong</span>}>{given}</Fold>
    </>
  );
}

function Terms({ request: { assignees, quorum, approvals, due } }: { request: Request }) {
  if (assignees.length === 0 && quorum <= 1 && !due) return null;
  return (
    <ul className="request-terms">
      {assignees.length > 0 && <li>For {assignees.join(", ")}</li>}
      {quorum > 1 && (
        <li>
          {approvals.length} of {quorum} approvals{approvals.length > 0 && ` (${approvals.join(", ")})`}
        </li>
      )}
      {due && (
        <li>
          Times out <Ago at={due} />
        </li>
      )}
    </ul>
  );
}
