import {
  Activity,
  CircleAlert,
  CircleCheck,
  Download,
  Ellipsis,
  Play,
  SlidersHorizontal,
  TriangleAlert,
} from "lucide-react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { useStore } from "zustand";
import { useMayEdit, useWorkflows } from "../api/catalogue";
import type { Problem } from "../api/types";
import { nodesOf, titleOf } from "../document/model";
import { exportWorkflow } from "../home/export";
import { TopBar } from "../shell/TopBar";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { count } from "../ui/text";
import { ReleaseActions } from "../versions/ReleaseActions";
import type { DraftEditor } from "./draft";
import { SaveState } from "./SaveState";
import type { View } from "./session";

interface Props {
  editor: DraftEditor;
  view: View | undefined;
  onView: (view: View | undefined) => void;
  onRun: () => void;
}

export function EditorBar({ editor, view, onView, onRun }: Props) {
  const { document, saved } = useStore(editor.store);
  const [, navigate] = useLocation();
  const mayEdit = useMayEdit();
  const version = useWorkflows().data?.find(({ name }) => name === saved.name)?.latestVersion;
  const isEmpty = nodesOf(document).length === 0;
  const toggles = (own: View) => ({
    "aria-pressed": view === own,
    onClick: () => onView(view === own ? undefined : own),
  });

  async function run() {
    await editor.save();
    if (!errorsIn(editor.state.saved.problems)) {
      onRun();
      return;
    }
    onView("problems");
    toast.error("Fix the errors before running");
  }

  const beside = (
    <>
      {version && <Badge tone="success">Published v{version}</Badge>}
      {mayEdit ? <SaveState editor={editor} /> : <Badge>Read-only</Badge>}
    </>
  );
  return (
    <TopBar parent={{ href: "/", name: "Workflows" }} title={titleOf(document)} beside={beside}>
      {!isEmpty && (
        <Button look="quiet" {...toggles("problems")}>
          <ProblemCount problems={saved.problems} />
        </Button>
      )}
      <Button look="quiet" icon={SlidersHorizontal} {...toggles("settings")}>
        Settings
      </Button>
      <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label="More" />}>
        <MenuItem icon={Activity} onSelect={() => navigate(`/runs?workflow=${saved.name}`)}>
          Past runs
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => void editor.save().then(() => exportWorkflow(saved.name))}>
          Export YAML
        </MenuItem>
      </Menu>
      <ReleaseActions />
      {mayEdit && (
        <Button look="primary" icon={Play} disabled={isEmpty} onClick={() => void run()}>
          Run
        </Button>
      )}
    </TopBar>
  );
}

const errorsIn = (problems: Problem[]) => problems.filter(({ severity }) => severity === "error").length;

function ProblemCount({ problems }: { problems: Problem[] }) {
  const errors = errorsIn(problems);
  const [Icon, tone, text] = errors
    ? [CircleAlert, "danger", count(errors, "error")]
    : problems.length
      ? [TriangleAlert, "warning", count(problems.length, "warning")]
      : [CircleCheck, "success", "No problems"];
  return (
    <span className="problem-count row" data-tone={tone}>
      <Icon />
      {text}
    </span>
  );
}
