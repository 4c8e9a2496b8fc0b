import { Link } from "wouter";
import type { WorkflowSummary } from "../api/types";
import { Ago } from "../ui/Ago";
import { Badge } from "../ui/Notice";
import { count, withoutMarks } from "../ui/text";
import { TypeStrip } from "./TypeStrip";
import { WorkflowMenu } from "./WorkflowMenu";

export function WorkflowRow({ workflow, archived }: { workflow: WorkflowSummary; archived: boolean }) {
  const { name, title, description, nodeCount, nodeTypes, latestVersion, updatedAt } = workflow;
  return (
    <li>
      <div className="grow">
        <Link className="listing-link truncate" href={`/workflows/${name}`}>
          {title}
        </Link>
        <p className="faint truncate">
          <code>{name}</code> · {withoutMarks(description) || count(nodeCount, "node")}
        </p>
      </div>
      <span className="listing-cell strip spare">
        <TypeStrip names={nodeTypes} small />
      </span>
      <span className="listing-cell end">
        {latestVersion ? <Badge tone="success">Published v{latestVersion}</Badge> : <Badge>Draft</Badge>}
      </span>
      <span className="listing-cell end spare">
        <Ago at={updatedAt} />
      </span>
      <WorkflowMenu label={`More for ${title}`} workflow={{ name, title, archived }} />
    </li>
  );
}
