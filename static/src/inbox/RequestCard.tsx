import { Clock, UserCheck, Users, UserX } from "lucide-react";
import type { ReactNode } from "react";
import type { Request } from "../api/types";
import { Ago } from "../ui/Ago";
import { Data } from "../ui/Data";
import { Notice } from "../ui/Notice";
import { Acknowledgement, Reply } from "./answers";
import { Call } from "./Call";
import { Decision } from "./Decision";
import { DoubtChoice, DoubtFacts } from "./doubt";
import "./inbox.css";
import { KINDS, toneOf } from "./kinds";
import { Original } from "./Original";
import { Verdict } from "./Verdict";

const FORMS = {
  approval: Decision,
  consent: Decision,
  budget: Decision,
  input: Reply,
  "in-doubt": DoubtChoice,
  notice: Acknowledgement,
};

interface Props {
  request: Request;
  origin?: ReactNode;
  /** Shown above the answer. */
  children?: ReactNode;
}

/** A request of any kind, open or closed, in the inbox or beside the canvas. */
export function RequestCard({ request, origin, children }: Props) {
  const { name, icon: Icon } = KINDS[request.kind];
  const Form = FORMS[request.kind];
  const isOpen = request.status === "open";
  return (
    <article className="request sheet" aria-label={`${name}: ${request.title}`}>
      <header className="row" data-tone={toneOf(request)}>
        <Icon />
        <strong>{name}</strong>
        {origin}
        <span className="grow" />
        <Ago at={request.closedAt ?? request.createdAt} />
      </header>
      <div className="request-body stack">
        <div className="stack tight">
          <h3 className="prose">{request.title}</h3>
          {isOpen && <Terms request={request} />}
          <Details request={request} />
        </div>
        {request.original && <Original calls={request.original} />}
        {children}
        {isOpen && request.canAnswer ? (
          // Another approver's edit replaces the arguments under review.
          <Form key={request.revision} request={request} />
        ) : (
          <>
            <Call tool={request.tool} value={request.answer?.arguments ?? request.arguments} />
            {isOpen ? <Notice>{request.whyNot}</Notice> : <Verdict request={request} />}
          </>
        )}
      </div>
    </article>
  );
}

function Details({ request }: { request: Request }) {
  const { kind, status, details } = request;
  if (kind === "in-doubt" && status === "open") return <DoubtFacts request={request} />;
  if (details == null) return null;
  return typeof details === "string" ? <p className="request-details prose">{details}</p> : <Data value={details} />;
}

const DEADLINE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Terms({ request: { assignees, excludeInvoker, quorum, approvals, due } }: { request: Request }) {
  return (
    <ul className="request-terms">
      {assignees.length > 0 && (
        <li>
          <Users /> For {assignees.join(", ")}
        </li>
      )}
      {excludeInvoker && (
        <li>
          <UserX /> Not for whoever started the run
        </li>
      )}
      {quorum > 1 && (
        <li>
          <UserCheck /> {approvals.length} of {quorum} approvals{approvals.length > 0 && ` (${approvals.join(", ")})`}
        </li>
      )}
      {due && (
        <li>
          <Clock /> Times out <Ago at={due} />, {DEADLINE.format(new Date(due))}
        </li>
      )}
    </ul>
  );
}
