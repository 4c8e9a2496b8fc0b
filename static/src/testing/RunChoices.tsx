import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { body, client } from "../api/client";
import { RunStatusBadge } from "../runs/RunStatusBadge";
import { Ago } from "../ui/Ago";
import { Unloaded } from "../ui/States";
import type { SavedCase } from "./queries";
import SaveAsTest, { canBecomeTest } from "./SaveAsTest";

const MOST = 8;

export function RunChoices({ workflow, onSaved }: { workflow: string; onSaved: (saved: SavedCase) => unknown }) {
  const query = useQuery({
    queryKey: ["runs", "to-test", workflow],
    queryFn: () => body(client.GET("/api/v1/runs", { params: { query: { workflow } } })),
  });
  const runs = query.data?.items.filter(canBecomeTest).slice(0, MOST);
  if (!runs) return <Unloaded queries={[query]} />;
  if (runs.length === 0) {
    return (
      <p className="page-section-body faint">
        There is no run to start from yet.{" "}
        <Link className="inline-link" href={`/workflows/${workflow}`}>
          Run it in the editor
        </Link>
        , then come back.
      </p>
    );
  }
  return (
    <ul className="listing" aria-label="Recent runs">
      {runs.map((run) => (
        <li key={run.id}>
          <span className="listing-cell">
            <RunStatusBadge status={run.status} />
          </span>
          <div className="grow">
            <Link className="listing-link truncate" href={`/runs/${run.id}`}>
              {run.error?.message ?? run.outcome ?? "Not ended"}
            </Link>
            <p className="field-hint truncate">
              {run.deployment ? `${run.deployment} · v${run.version ?? ""}` : "Test run"} · <Ago at={run.createdAt} />
            </p>
          </div>
          <SaveAsTest small run={run} onSaved={onSaved} />
        </li>
      ))}
    </ul>
  );
}
