import { BookOpen } from "lucide-react";
import { Link } from "wouter";
import type { WorkflowSummary } from "../api/types";
import { Ago } from "../ui/Ago";
import { Badge } from "../ui/Notice";
import { count, withoutMarks } from "../ui/text";
import { TypeStrip } from "./TypeStrip";
import { WorkflowMenu } from "./WorkflowMenu";

export function WorkflowRow({ workflow, archived }: { workflow: WorkflowSummary; archived: boolean }) {
  const { kind, name, title, description, nodeCount, nodeTypes, latestVersion, updatedAt } = workflow;
  return (
    <li>
      <div className="grow">
        <Link className="listing-link truncate" href={`/workflows/${name}`}>
          {title}
        </Link>
        <p className="faint truncate">
          <code>{name}</code> · {withoutMarks(description) || count(nodeCount, kind === "playbook" ? "step" : "node")}
        </p>
      </div>
      {kind === "playbook" && (
        <Badge tone="accent" icon={BookOpen}>
          Playbook
        </Badge>
      )}
      <span className="listing-cell strip spare">
        <TypeStrip names={nodeTypes} kind={kind} small />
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
