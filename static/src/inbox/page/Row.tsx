import { Clock } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Request } from "../../api/types";
import { isMap } from "../../document/model";
import { Ago } from "../../ui/Ago";
import { Badge } from "../../ui/Notice";
import { KINDS, toneOf, verdictOf } from "../kinds";

interface Props {
  request: Request;
  isShown: boolean;
  isChecked: boolean;
  onShow: () => void;
  onCheck: () => void;
}

const written = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

/** Enough of a request to tell it from its neighbours, which in a map all have one title. */
export function gistOf({ arguments: given, details }: Request): string {
  const value = given ?? details ?? "";
  const parts = isMap(value)
    ? Object.entries(value).map(([name, part]) => `${name}: ${written(part)}`)
    : [written(value)];
  return parts.join(" · ").slice(0, 300);
}

export function Row({ request, isShown, isChecked, onShow, onCheck }: Props) {
  const { name, icon: Icon } = KINDS[request.kind];
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isShown) row.current?.scrollIntoView({ block: "nearest" });
  }, [isShown]);
  return (
    <li ref={row} className="inbox-row" data-shown={isShown}>
      {request.status === "open" && (
        <label className="inbox-check">
          {request.canAnswer && (
            <input type="checkbox" aria-label={`Select ${request.title}`} checked={isChecked} onChange={onCheck} />
          )}
        </label>
      )}
      <button type="button" aria-current={isShown} onClick={onShow}>
        <span className="inbox-row-origin row" data-tone={toneOf(request)}>
          <Icon />
          <span className="truncate grow">
            {name} · {request.workflowTitle}
          </span>
          <Ago at={request.closedAt ?? request.createdAt} />
        </span>
        <strong>{request.title}</strong>
        <span className="truncate inbox-gist">{gistOf(request)}</span>
        <Tags request={request} />
      </button>
    </li>
  );
}

function Tags({ request }: { request: Request }) {
  const { status, answer, due, quorum, approvals, assignees, test } = request;
  if (status !== "open") {
    const [verdict, tone] = verdictOf(request);
    return (
      <span className="inbox-tags">
        <Badge tone={tone}>{answer ? `${verdict} by ${answer.by}` : verdict}</Badge>
      </span>
    );
  }
  return (
    <span className="inbox-tags">
      {due && (
        <Badge tone="warning" icon={Clock}>
          Due <Ago at={due} />
        </Badge>
      )}
      {quorum > 1 && <Badge>{`${approvals.length} of ${quorum} approvals`}</Badge>}
      {assignees.length > 0 && <Badge>{`For ${assignees.slice(0, 2).join(", ")}${assignees[2] ? "…" : ""}`}</Badge>}
      {test && <Badge>Test run</Badge>}
    </span>
  );
}
