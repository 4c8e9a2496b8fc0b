import { Link } from "wouter";
import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import { RunStatusBadge } from "../runs/RunStatusBadge";
import { Ago } from "../ui/Ago";
import { Badge, type Tone } from "../ui/Notice";
import { MorePages, Unloaded } from "../ui/States";
import { ONE, paramsOf, type Delivery, type Trigger } from "./model";

const REFRESH_MS = 2000;
const STATUSES: Record<Delivery["status"], [string, Tone]> = {
  started: ["Started a run", "success"],
  signalled: ["Signalled a run", "success"],
  duplicate: ["Duplicate", "neutral"],
  ignored: ["Ignored", "neutral"],
  skipped: ["Skipped", "warning"],
  refused: ["Refused", "danger"],
};

export function DeliveryBadge({ delivery: { status } }: { delivery: Delivery }) {
  return <Badge tone={STATUSES[status][1]}>{STATUSES[status][0]}</Badge>;
}

export function Deliveries({ trigger }: { trigger: Trigger }) {
  const deliveries = usePages(
    ["trigger-deliveries", trigger.deployment, trigger.name],
    (cursor) => body(client.GET(`${ONE}/deliveries`, { params: { ...paramsOf(trigger).params, query: { cursor } } })),
    REFRESH_MS,
  );
  if (!deliveries.data) return <Unloaded queries={[deliveries]} />;
  if (deliveries.data.length === 0) return <p className="delivery faint">What comes in shows here, refused or not.</p>;
  return (
    <>
      <ol aria-label="Deliveries">
        {deliveries.data.map((delivery) => (
          <DeliveryRow key={delivery.id} delivery={delivery} />
        ))}
      </ol>
      <MorePages of={deliveries} />
    </>
  );
}

function DeliveryRow({ delivery }: { delivery: Delivery }) {
  const { at, source, test, reason, preview, run, runStatus } = delivery;
  return (
    <li className="delivery">
      <div>
        <DeliveryBadge delivery={delivery} />
      </div>
      <div className="grow">
        <p className="truncate">
          {test ? `Test by ${source}` : source}
          <span className="faint">
            {" · "}
            <Ago at={at} />
          </span>
        </p>
        {reason && <p className="prose">{reason}</p>}
        {preview && (
          <details>
            <summary className="faint">
              <code>{preview}</code>
            </summary>
          </details>
        )}
      </div>
      {run && runStatus && (
        <Link className="row" href={`/runs/${run}`}>
          <RunStatusBadge status={runStatus} />
          <span className="link">Open the run</span>
        </Link>
      )}
    </li>
  );
}
