import { Activity, X } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { useWorkflowTitles } from "../api/catalogue";
import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import type { RunSummary } from "../api/types";
import { setField } from "../document/edits";
import { Page } from "../shell/Page";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Segments } from "../ui/Segments";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { duration } from "../ui/text";
import { RunStatusBadge } from "./RunStatusBadge";
import type { RunStatus } from "./status";

const FILTERS = { all: "All", waiting: "Waiting", completed: "Completed", failed: "Failed" };
const REFRESH_MS = 4000;

export const originOf = ({ test, deployment, version }: RunSummary) =>
  test ? "Test run" : `${deployment ?? "Deployed"} · v${version ?? "?"}`;

export function RunsPage() {
  const [search, setSearch] = useSearchParams();
  const workflow = search.get("workflow") ?? undefined;
  const status = (search.get("status") ?? undefined) as RunStatus | undefined;
  const titleOf = useWorkflowTitles();
  const runs = usePages(
    ["runs", workflow, status],
    (cursor) => body(client.GET("/api/v1/runs", { params: { query: { workflow, status, cursor } } })),
    REFRESH_MS,
  );

  function filter(key: string, value: string | undefined) {
    const filters = Object.fromEntries(search);
    setField(filters, key, value);
    setSearch(filters);
  }

  const actions = (
    <>
      {workflow && (
        <Button icon={X} title="Show every workflow" onClick={() => filter("workflow", undefined)}>
          {titleOf(workflow)}
        </Button>
      )}
      <Segments<string>
        label="Status"
        choices={FILTERS}
        value={status ?? "all"}
        onChange={(choice) => filter("status", choice === "all" ? undefined : choice)}
      />
    </>
  );
  return (
    <Page title="Runs" lead="Every run keeps its steps, with what went in and what came out." actions={actions}>
      {!runs.data && <Unloaded queries={[runs]} rows={4} />}
      {runs.data?.length === 0 && (
        <div className="sheet">
          <Empty icon={Activity} title={status ? `No ${status} runs` : "No runs yet"}>
            Open a workflow and press Run. Runs of deployments are listed here too.
          </Empty>
        </div>
      )}
      {!!runs.data?.length && (
        <ul className="sheet listing" aria-label="Runs">
          {runs.data.map((run) => (
            <RunRow key={run.id} run={run} title={titleOf(run.workflow)} />
          ))}
        </ul>
      )}
      <MorePages of={runs} />
    </Page>
  );
}

function RunRow({ run, title }: { run: RunSummary; title: string }) {
  return (
    <li>
      <span className="listing-cell">
        <RunStatusBadge status={run.status} />
      </span>
      <div className="grow">
        <Link className="listing-link truncate" href={`/runs/${run.id}`}>
          {title}
        </Link>
        <p className="faint truncate">
          {originOf(run)}
          {run.outcome && ` · ${run.outcome}`}
          {run.error && ` · ${run.error.message}`}
        </p>
      </div>
      <span className="listing-cell end spare">{run.endedAt && duration(run.createdAt, run.endedAt)}</span>
      <span className="listing-cell end spare">
        <Ago at={run.createdAt} />
      </span>
    </li>
  );
}
