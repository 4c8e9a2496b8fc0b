import { lazy, Suspense } from "react";
import { Link, useSearchParams } from "wouter";
import { useSummaries } from "../../api/callables";
import { ApiError } from "../../api/client";
import { Page } from "../../shell/Page";
import { Notice } from "../../ui/Notice";
import { Unloaded } from "../../ui/States";
import { historyLink } from "../../versions/queries";
import { Obstacles } from "../Obstacles";
import { useDeployment, type Deployment } from "../queries";
import { StateBadge } from "../StateBadge";
import { Actions } from "./Actions";
import "./deployment.css";
import { Overview } from "./Overview";
import { Settings } from "./Settings";

const Dashboard = lazy(async () => ({ default: (await import("../../dashboard/Dashboard")).Dashboard }));
const Triggers = lazy(async () => ({ default: (await import("../../triggers/Triggers")).Triggers }));

const TABS = { Overview: "", Dashboard: "/dashboard", Triggers: "/triggers", Settings: "?tab=settings" };

export default function DeploymentPage({ name, part }: { name: string; part?: "Dashboard" | "Triggers" }) {
  const query = useDeployment(name);
  const [search] = useSearchParams();
  const summaries = useSummaries(query.data ? [query.data.workflow] : []);
  const deployment = query.error instanceof ApiError && query.error.status === 404 ? undefined : query.data;
  if (!deployment) return <Unloaded queries={[query]} />;
  const { workflow, version, hash } = deployment;
  const tab = part ?? (search.get("tab") === "settings" ? "Settings" : "Overview");
  const lead = (
    <>
      <Link className="inline-link" href={historyLink(workflow, { after: version })}>
        Version {version}
      </Link>{" "}
      of{" "}
      <Link className="inline-link" href={`/workflows/${workflow}`}>
        {summaries.get(workflow)?.title || workflow}
      </Link>{" "}
      · <code title={hash}>{hash.slice(0, 8)}</code>
    </>
  );
  return (
    <Page
      title={name}
      beside={<StateBadge of={deployment} />}
      lead={lead}
      actions={<Actions deployment={deployment} />}
    >
      <nav className="page-tabs" aria-label="Deployment">
        {Object.entries(TABS).map(([text, end]) => (
          <Link key={text} href={`/deployments/${name}${end}`} aria-current={text === tab ? "page" : undefined}>
            {text}
          </Link>
        ))}
      </nav>
      <Standing deployment={deployment} />
      {tab === "Overview" && <Overview deployment={deployment} />}
      {tab === "Settings" && <Settings deployment={deployment} />}
      <Suspense fallback={<Unloaded queries={[]} rows={2} />}>
        {tab === "Dashboard" && <Dashboard deployment={name} />}
        {tab === "Triggers" && <Triggers deployment={name} />}
      </Suspense>
    </Page>
  );
}

function Standing({ deployment: { paused, blocked, problems } }: { deployment: Deployment }) {
  return (
    <>
      {paused && <Notice tone="warning">Paused: new runs are refused. Those under way go on.</Notice>}
      {blocked && (
        <p className="field-error">Until this is fixed, no run can start, and waiting runs take no answers.</p>
      )}
      <Obstacles problems={problems} />
    </>
  );
}
