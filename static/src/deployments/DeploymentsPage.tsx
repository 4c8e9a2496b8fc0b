import { Plus, Rocket } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useHasRole } from "../account/roles";
import { useWorkflowTitles } from "../api/callables";
import { Page } from "../shell/Page";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Notice";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { count } from "../ui/text";
import { NewDeploymentDialog } from "./deploy/DeployDialog";
import { useDeploymentPages, type DeploymentSummary } from "./queries";
import { StateBadge } from "./StateBadge";

export default function DeploymentsPage() {
  const deployments = useDeploymentPages();
  const titleOf = useWorkflowTitles(deployments.data?.map(({ workflow }) => workflow) ?? []);
  const [adding, setAdding] = useState(false);
  const mayDeploy = useHasRole()("deployer");
  const add = mayDeploy && (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      New deployment
    </Button>
  );
  const toWorkflows = (
    <Link className="button" href="/">
      Go to workflows
    </Link>
  );
  return (
    <Page title="Deployments" lead="Published versions at work, each held to what was approved for it." actions={add}>
      {!deployments.data && <Unloaded queries={[deployments]} rows={3} />}
      {deployments.data?.length === 0 && (
        <div className="sheet">
          <Empty icon={Rocket} title="Nothing is deployed yet" action={toWorkflows}>
            Publish a workflow, then {mayDeploy ? "deploy it" : "ask a deployer to deploy it"} under a name. The API,
            webhooks, schedules and forms start runs by that name.
          </Empty>
        </div>
      )}
      {!!deployments.data?.length && (
        <ul className="sheet listing" aria-label="Deployments">
          {deployments.data.map((deployment) => (
            <Row key={deployment.name} deployment={deployment} title={titleOf(deployment.workflow)} />
          ))}
        </ul>
      )}
      <MorePages of={deployments} />
      {adding && <NewDeploymentDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Row({ deployment, title }: { deployment: DeploymentSummary; title: string }) {
  const { name, version, problems, updatedAt } = deployment;
  const error = problems.find(({ severity }) => severity === "error");
  return (
    <li>
      <span className="listing-cell">
        <StateBadge of={deployment} />
      </span>
      <div className="grow">
        <Link className="listing-link truncate" href={`/deployments/${name}`}>
          {name}
        </Link>
        <p className="faint truncate">
          {title} · v{version}
          {error && ` · ${error.message}`}
        </p>
      </div>
      <span className="listing-cell end spare">
        {problems.length > 0 && <Badge tone={error ? "danger" : "warning"}>{count(problems.length, "problem")}</Badge>}
      </span>
      <span className="listing-cell end spare">
        <Ago at={updatedAt} />
      </span>
    </li>
  );
}
