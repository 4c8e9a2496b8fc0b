import type { ReactNode } from "react";
import type { Request } from "../../api/types";
import { Ago } from "../../ui/Ago";
import { Data } from "../../ui/Data";
import { Fold } from "../../ui/Fold";
import { Unloaded } from "../../ui/States";
import { useBackground } from "../queries";

const ROUTES = { approved: "If approved", declined: "If declined", timeout: "If nobody answers" };
const TRIGGERS: Partial<Record<string, string>> = { api: "", test: " as a test" };

/** Where each answer takes the run. */
export function Outlook({ request: { id, kind, due } }: { request: Request }) {
  const next = useBackground(id).data?.next;
  const routes = [
    ...(kind === "approval" ? (["approved", "declined"] as const) : []),
    ...(due ? (["timeout"] as const) : []),
  ];
  if (routes.length === 0) return null;
  // The rows are there before their text, so that the buttons below do not move under a finger.
  return (
    <dl className="inbox-outlook">
      {routes.map((route) => (
        <div key={route}>
          <dt className="caption">{ROUTES[route]}</dt>
          <dd className="truncate">{next ? (next[route]?.join(", ") ?? "The step fails") : "…"}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Background({ request }: { request: Request }) {
  const query = useBackground(request.id);
  const { data } = query;
  return (
    <section className="inbox-part sheet stack tight" aria-label="What led here">
      <h2>What led here</h2>
      {data ? (
        <ol className="inbox-trail">
          <Stop at={data.startedAt} value={data.input} startOpen>
            <strong>{data.startedBy}</strong> started {request.deployment ?? request.workflow}
            {TRIGGERS[data.trigger] ?? ` (${data.trigger})`}
          </Stop>
          {data.steps.map(({ label, type, at, value }, index) => (
            <Stop key={index} at={at} value={value} startOpen={index === data.steps.length - 1}>
              <strong>{label}</strong> <span className="faint">{type}</span>
            </Stop>
          ))}
        </ol>
      ) : (
        <Unloaded queries={[query]} rows={1} />
      )}
    </section>
  );
}

function Stop(props: { at: string; value: unknown; startOpen: boolean; children: ReactNode }) {
  const line = (
    <span className="inbox-line grow">
      <span className="prose">{props.children}</span>
      <Ago at={props.at} />
    </span>
  );
  return (
    <li>
      {props.value == null ? (
        line
      ) : (
        <Fold summary={line} startOpen={props.startOpen}>
          <Data value={props.value} />
        </Fold>
      )}
    </li>
  );
}
