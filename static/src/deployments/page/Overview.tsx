import { useQuery } from "@tanstack/react-query";
import { body, client } from "../../api/client";
import { WaitingRuns } from "../../replays/WaitingRuns";
import { Section } from "../../shell/Section";
import { RELEASES } from "../../versions/queries";
import { Grants } from "../Grants";
import { REFRESH_MS, type Deployment } from "../queries";
import { Calling } from "./Calling";
import { RecentRuns } from "./RecentRuns";
import { Rollouts } from "./Rollouts";

const DAYS = 30;
const WHOLE = new Intl.NumberFormat("en");
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export function Overview({ deployment }: { deployment: Deployment }) {
  return (
    <>
      {deployment.canManage && <WaitingRuns deployment={deployment} />}
      <Usage name={deployment.name} />
      <div className="deployment-columns">
        <div className="stack">
          <Calling deployment={deployment} />
          <RecentRuns name={deployment.name} />
        </div>
        <div className="stack">
          <Allowed deployment={deployment} />
          <Rollouts deployment={deployment} />
        </div>
      </div>
    </>
  );
}

function Usage({ name }: { name: string }) {
  const params = { path: { name }, query: { days: DAYS } };
  const usage = useQuery({
    queryKey: [RELEASES, "usage", name],
    queryFn: () => body(client.GET("/api/v1/deployments/{name}/usage", { params })),
    refetchInterval: 3 * REFRESH_MS,
  }).data;
  const figures = {
    [`Runs in ${DAYS} days`]: usage && WHOLE.format(usage.runs),
    "Tokens in": usage && WHOLE.format(usage.inputTokens),
    "Tokens out": usage && WHOLE.format(usage.outputTokens),
    "Model cost": usage && (usage.usd > 0 && usage.usd < 0.01 ? "< $0.01" : DOLLARS.format(usage.usd)),
  };
  return (
    <section className="sheet" aria-label="Usage">
      <dl className="deployment-usage">
        {Object.entries(figures).map(([term, figure]) => (
          <div key={term}>
            <dt className="caption">{term}</dt>
            <dd>{figure ?? "–"}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Allowed({ deployment: { grants, workflow, bindings, models } }: { deployment: Deployment }) {
  const mapped = Object.entries({ Toolset: bindings, "Model role": models }).flatMap(([noun, mapping]) =>
    Object.entries(mapping).map(([from, to]) => (
      <li key={`${noun} ${from}`}>
        {noun} <code>{from}</code> is <code>{to}</code> here.
      </li>
    )),
  );
  const lead = grants.length > 0 ? "Runs are held to these." : "It uses no tools, hosts or models.";
  return (
    <Section title="Grants" lead={lead}>
      {grants.length > 0 && <Grants label="Approved grants" grants={grants} workflow={workflow} />}
      {mapped.length > 0 && <ul className="page-section-body faint">{mapped}</ul>}
    </Section>
  );
}
