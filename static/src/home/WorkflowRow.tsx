import { Activity, Download, Ellipsis, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useMayEdit } from "../api/catalogue";
import type { WorkflowSummary } from "../api/types";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { count, withoutMarks } from "../ui/text";
import { DeleteDialog } from "./dialogs";
import { exportWorkflow } from "./export";
import { TypeStrip } from "./TypeStrip";

export function WorkflowRow({ workflow }: { workflow: WorkflowSummary }) {
  const { name, title, description, nodeCount, nodeTypes, latestVersion, updatedAt } = workflow;
  const [, navigate] = useLocation();
  const [deleting, setDeleting] = useState(false);
  const mayEdit = useMayEdit();
  return (
    <li>
      <div className="grow">
        <Link className="listing-link truncate" href={`/workflows/${name}`}>
          {title}
        </Link>
        <p className="faint truncate">{withoutMarks(description) || count(nodeCount, "node")}</p>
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
      <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`More for ${title}`} />}>
        <MenuItem icon={Activity} onSelect={() => navigate(`/runs?workflow=${name}`)}>
          Past runs
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => void exportWorkflow(name)}>
          Export YAML
        </MenuItem>
        {mayEdit && (
          <MenuItem icon={Trash2} danger onSelect={() => setDeleting(true)}>
            Delete
          </MenuItem>
        )}
      </Menu>
      {deleting && <DeleteDialog workflow={workflow} onClose={() => setDeleting(false)} />}
    </li>
  );
}
