import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { body, client } from "../api/client";
import { anchorOf, KINDS } from "./model";
import "./triggers.css";

const MOST_CHIPS = 5;

/** What starts a workflow's deployments. Draws nothing if there is no trigger. */
export function TriggerChips({ workflow }: { workflow: string }) {
  const { data } = useQuery({
    queryKey: ["triggers", { workflow }],
    queryFn: () => body(client.GET("/api/v1/triggers", { params: { query: { workflow } } })),
  });
  if (!data?.items.length) return null;
  const hasSeveral = new Set(data.items.map(({ deployment }) => deployment)).size > 1;
  const firstUnshown = data.items[MOST_CHIPS];
  return (
    <ul className="trigger-chips nodrag nopan" aria-label="Triggers">
      {data.items.slice(0, MOST_CHIPS).map((trigger) => {
        const { name, deployment, settings, times } = trigger;
        const { title, icon: Icon } = KINDS[settings.type];
        return (
          <li key={`${deployment}/${name}`}>
            <Link
              href={`/deployments/${deployment}/triggers#${anchorOf(trigger)}`}
              title={`${name}: ${times?.words ?? title}, in ${deployment}${settings.enabled ? "" : " (disabled)"}`}
              data-kind={settings.type}
              data-off={!settings.enabled || undefined}
            >
              <Icon />
              <span className="truncate">{hasSeveral ? `${deployment} / ${name}` : name}</span>
            </Link>
          </li>
        );
      })}
      {firstUnshown && (
        <li>
          <Link href={`/deployments/${firstUnshown.deployment}/triggers`}>{data.items.length - MOST_CHIPS} more</Link>
        </li>
      )}
    </ul>
  );
}
