import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Activity, GitBranch, SearchX } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import { useWorkflowTitles } from "../../api/callables";
import { body, client } from "../../api/client";
import type { RunSummary } from "../../api/types";
import { dotted, spending } from "../../runs/figures";
import { RunStatusBadge } from "../../runs/RunStatusBadge";
import { Page } from "../../shell/Page";
import { Ago } from "../../ui/Ago";
import { Empty, MorePages, Unloaded } from "../../ui/States";
import { duration } from "../../ui/text";
import { originOf } from "../names";
import { FilterBar } from "./FilterBar";
import { asQuery, useFilters, type Filters } from "./filters";
import "./list.css";

const REFRESH_MS = 1500;
/** A search for rare words, or a rare outcome, reads every run. */
const REFRESH_SEARCH_MS = 6000;

/** It asks again and again, which costs a run nothing, and stops while the tab is hidden. */
const useRuns = (filters: Filters) =>
  useInfiniteQuery({
    queryKey: ["runs", filters],
    queryFn: ({ pageParam: cursor, signal }) =>
      body(client.GET("/api/v1/runs", { params: { query: { ...asQuery(filters), cursor } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      (filters.q || filters.outcome ? REFRESH_SEARCH_MS : REFRESH_MS) * (state.data?.pages.length ?? 1),
  });

export default function RunsPage() {
  const [filters] = useFilters();
  const query = useRuns(filters);
  const runs = query.data?.pages.flatMap(({ items }) => items);
  const titleOf = useWorkflowTitles(runs?.map(({ workflow }) => workflow) ?? []);
  return (
    <Page title="Runs" lead="Every run keeps its steps, with what went in and what came out.">
      <FilterBar seen={runs?.flatMap(({ outcome }) => outcome ?? []) ?? []} />
      {!runs && <Unloaded queries={[query]} rows={4} />}
      {runs && query.error && <p className="field-error">The list is not being kept fresh. {query.error.message}</p>}
      {runs?.length === 0 && <Nothing isFiltered={Object.values(filters).some(Boolean)} />}
      {!!runs?.length && (
        <ul className="sheet listing run-list" aria-label="Runs" aria-busy={query.isPlaceholderData}>
          {runs.map((run) => (
            <RunRow key={run.id} run={run} title={titleOf(run.workflow)} />
          ))}
        </ul>
      )}
      <MorePages of={query} />
    </Page>
  );
}

function Nothing({ isFiltered }: { isFiltered: boolean }) {
  return (
    <div className="sheet">
      {isFiltered ? (
        <Empty icon={SearchX} title="No run matches">
          Try fewer words, or clear a filter.
        </Empty>
      ) : (
        <Empty icon={Activity} title="No runs yet">
          Open a workflow and press Run. Runs of deployments are listed here too.
        </Empty>
      )}
    </div>
  );
}

const RunRow = memo(function RunRow({ run, title }: { run: RunSummary; title: string }) {
  return (
    <li>
      <span className="listing-cell">
        <RunStatusBadge status={run.status} />
      </span>
      <div className="grow">
        <div className="row">
          <Link className="listing-link truncate" href={`/runs/${run.id}`}>
            {title}
          </Link>
          <code className="faint spare">{run.id.slice(0, 8)}</code>
          {run.forkedFrom && <GitBranch className="faint" role="img" aria-label="A fork" />}
        </div>
        <p className="faint truncate">{dotted(originOf(run), run.outcome, run.error?.message)}</p>
      </div>
      <span className="listing-cell end spare run-spending">{spending(run.usage)}</span>
      <span className="listing-cell end spare run-took">{run.endedAt && duration(run.createdAt, run.endedAt)}</span>
      <span className="listing-cell end">
        <Ago at={run.createdAt} />
      </span>
    </li>
  );
});
