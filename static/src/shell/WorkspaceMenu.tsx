import { Check, ChevronsUpDown, Plus, Users } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { lazy, Suspense, useState } from "react";
import { useLocation } from "wouter";
import { useMe } from "../api/catalogue";
import { switchWorkspace } from "../api/workspace";
import { Menu, MenuItem } from "../ui/Menu";
import { useWorkspace, useWorkspaces } from "../workspace/queries";

const NewWorkspaceDialog = lazy(() => import("../workspace/NewWorkspaceDialog"));

export function WorkspaceMenu() {
  const [, navigate] = useLocation();
  const [workspaces, current, me] = [useWorkspaces().data, useWorkspace(), useMe().data];
  const [adding, setAdding] = useState(false);
  if (!current) return <span className="nav-item nav-workspace" />;
  const trigger = (
    <button className="nav-item nav-workspace" title={current.title} aria-label={`Workspace: ${current.title}`}>
      <Mark title={current.title} />
      <span className="nav-text truncate grow">{current.title}</span>
      <ChevronsUpDown className="nav-text" />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger} side="right">
        <DropdownMenu.RadioGroup className="menu-workspaces" value={current.name} aria-label="Workspaces">
          {workspaces?.map(({ name, title }) => (
            <DropdownMenu.RadioItem
              key={name}
              className="menu-item row"
              value={name}
              onSelect={() => name !== current.name && switchWorkspace(name)}
            >
              <Mark title={title} />
              <span className="truncate grow">{title}</span>
              {name === current.name && <Check />}
            </DropdownMenu.RadioItem>
          ))}
        </DropdownMenu.RadioGroup>
        <MenuItem icon={Users} onSelect={() => navigate("/workspace")}>
          Members and access
        </MenuItem>
        {me?.isOperator && (
          <MenuItem icon={Plus} onSelect={() => setAdding(true)}>
            New workspace
          </MenuItem>
        )}
      </Menu>
      <Suspense>{adding && <NewWorkspaceDialog onClose={() => setAdding(false)} />}</Suspense>
    </>
  );
}

const Mark = ({ title }: { title: string }) => (
  <span className="avatar workspace-mark" aria-hidden data-initial={Array.from(title)[0]} />
);
