import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { useSummaries } from "../api/callables";
import { body, client } from "../api/client";
import { RunStatusBadge } from "../runs/RunStatusBadge";
import { Ago } from "../ui/Ago";

const MOST = 4;
const REFRESH_MS = 10_000;

/** Takes no room until there has been a run. */
export function RecentRuns() {
  const { data: runs = [] } = useQuery({
    queryKey: ["runs", "recent"],
    queryFn: async () => (await body(client.GET("/api/v1/runs"))).items.slice(0, MOST),
    refetchInterval: REFRESH_MS,
  });
  const workflows = useSummaries(runs.map(({ workflow }) => workflow));
  if (runs.length === 0) return null;
  return (
    <section className="recent-runs stack tight" aria-label="Recent runs">
      <header className="row">
        <h2 className="caption grow">Recent runs</h2>
        <Link className="link caption" href="/runs">
          See all
        </Link>
      </header>
      <ul>
        {runs.map(({ id, workflow, status, createdAt }) => (
          <li key={id} className="sheet stack tight">
            <Link className="listing-link truncate" href={`/runs/${id}`}>
              {workflows.get(workflow)?.title ?? workflow}
            </Link>
            <div className="row faint">
              <RunStatusBadge status={status} />
              <Ago at={createdAt} />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
