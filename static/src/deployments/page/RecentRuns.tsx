import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { body, client } from "../../api/client";
import { RunStatusBadge } from "../../runs/RunStatusBadge";
import { Section } from "../../shell/Section";
import { Ago } from "../../ui/Ago";
import { Unloaded } from "../../ui/States";
import { RELEASES } from "../../versions/queries";
import { REFRESH_MS } from "../queries";

const SHOWN = 6;

export function RecentRuns({ name }: { name: string }) {
  const query = useQuery({
    queryKey: [RELEASES, "runs", name],
    queryFn: () => body(client.GET("/api/v1/runs", { params: { query: { deployment: name } } })),
    refetchInterval: REFRESH_MS,
  });
  const runs = query.data?.items.slice(0, SHOWN);
  const all = (
    <Link className="link" href={`/runs?deployment=${name}`}>
      All runs
    </Link>
  );
  return (
    <Section title="Recent runs" actions={all} lead={runs?.length === 0 && "None yet."}>
      {!runs && <Unloaded queries={[query]} />}
      {!!runs?.length && (
        <ul className="listing">
          {runs.map(({ id, status, version, outcome, error, createdAt }) => (
            <li key={id}>
              <span className="listing-cell">
                <RunStatusBadge status={status} />
              </span>
              <Link className="listing-link" href={`/runs/${id}`}>
                v{version}
              </Link>
              <span className="grow faint truncate">{error?.message ?? outcome}</span>
              <span className="listing-cell end">
                <Ago at={createdAt} />
              </span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
