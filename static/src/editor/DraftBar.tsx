import type { ReactNode } from "react";
import { useSummaries } from "../api/callables";
import { useMayEdit } from "../api/catalogue";
import { titleOf } from "../document/model";
import { WorkflowMenu } from "../home/WorkflowMenu";
import { TopBar } from "../shell/TopBar";
import { Badge } from "../ui/Notice";
import { ReleaseActions } from "../versions/ReleaseActions";
import { SaveState } from "./SaveState";
import { useDraft, useSession } from "./session";

interface Props {
  badge?: ReactNode;
  /** The main action, for those who may edit. */
  action: ReactNode;
  /** The buttons that open its panels. */
  children: ReactNode;
}

/** The bar above a draft, whether of a workflow or a playbook. */
export function DraftBar({ badge, action, children }: Props) {
  const { editor } = useSession();
  const { name, archived } = useDraft((draft) => draft.saved);
  const title = useDraft(({ document }) => titleOf(document));
  const version = useSummaries([name]).get(name)?.latestVersion;
  const mayEdit = useMayEdit();
  const beside = (
    <>
      {badge}
      {version && <Badge tone="success">Published v{version}</Badge>}
      {mayEdit ? <SaveState /> : <Badge>Read-only</Badge>}
    </>
  );
  return (
    <TopBar parent={{ href: "/", name: "Workflows" }} title={title} beside={beside}>
      {children}
      <WorkflowMenu label="More" workflow={{ name, title, archived }} editor={editor} />
      <ReleaseActions />
      {mayEdit && action}
    </TopBar>
  );
}
