import { Link } from "wouter";
import { useDeployments, type DeploymentSummary } from "../deployments/queries";
import { StateBadge } from "../deployments/StateBadge";
import { Page } from "../shell/Page";
import { Section } from "../shell/Section";
import { Unloaded } from "../ui/States";
import "./agents.css";
import { Connect } from "./Connect";

const IDEAS = [
  "What workflows do we have in Flowyard?",
  "Write a Flowyard workflow that drafts a reply to a complaint and has me approve it. Test it, then publish it.",
  "Find the last Flowyard run that failed, and mend the workflow.",
  "Save how we just did this as a Flowyard playbook.",
];

export default function AgentsPage() {
  const deployments = useDeployments();
  return (
    <Page title="Agents" lead="Let an MCP client write workflows, follow playbooks and call deployments." narrow>
      <Connect />
      <Section title="Then ask it" lead="Keep a workflow open to watch its edits arrive.">
        <ul className="page-section-body stack tight agent-ideas">
          {IDEAS.map((idea) => (
            <li key={idea}>“{idea}”</li>
          ))}
        </ul>
      </Section>
      <Section title="Deployments offered as tools" lead="Each is a tool of its own, typed by its workflow’s schemas.">
        {deployments.data ? (
          <Offered deployments={deployments.data.filter(({ exposed }) => exposed)} />
        ) : (
          <Unloaded queries={[deployments]} rows={1} />
        )}
      </Section>
    </Page>
  );
}

function Offered({ deployments }: { deployments: DeploymentSummary[] }) {
  if (deployments.length === 0) {
    return (
      <p className="page-section-body faint">
        None yet. Open a{" "}
        <Link className="inline-link" href="/deployments">
          deployment
        </Link>{" "}
        and turn on “Offer as a tool” in its settings.
      </p>
    );
  }
  return (
    <ul className="listing">
      {deployments.map((deployment) => (
        <li key={deployment.name}>
          <div className="grow">
            <Link className="listing-link truncate" href={`/deployments/${deployment.name}?tab=settings`}>
              {deployment.name}
            </Link>
            <p className="faint truncate">
              Version {deployment.version} of {deployment.workflow}
            </p>
          </div>
          <StateBadge of={deployment} />
        </li>
      ))}
    </ul>
  );
}
