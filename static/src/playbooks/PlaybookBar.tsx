import { useMutation } from "@tanstack/react-query";
import { BookOpen, FileCode, Footprints, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useSummaries } from "../api/callables";
import { useMayEdit } from "../api/catalogue";
import { body, client } from "../api/client";
import { stepsOf, titleOf } from "../document/model";
import { ProblemCount } from "../editor/ProblemCount";
import { SaveState } from "../editor/SaveState";
import { useAttention, useDraft, useSession, type View } from "../editor/session";
import { WorkflowMenu } from "../home/WorkflowMenu";
import { TopBar } from "../shell/TopBar";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { FormDialog } from "../ui/Dialog";
import { Badge } from "../ui/Notice";
import { named } from "../versions/queries";
import { ReleaseActions } from "../versions/ReleaseActions";

interface Props {
  onWalk: (id: string) => void;
}

export function PlaybookBar({ onWalk }: Props) {
  const { editor, show } = useSession();
  const { saved, document } = useDraft((draft) => draft);
  const { name, problems, archived } = saved;
  const shown = useAttention(({ view, selection }) => (view === "yaml" || selection.length === 0 ? view : undefined));
  const version = useSummaries([name]).get(name)?.latestVersion;
  const [isAsking, setAsking] = useState(false);
  const [mayEdit, title, isEmpty] = [useMayEdit(), titleOf(document), stepsOf(document).length === 0];
  const opens = (view: View) => ({
    look: "quiet" as const,
    "aria-pressed": shown === view,
    onClick: () => show(shown === view ? undefined : view),
  });
  const beside = (
    <>
      <Badge tone="accent" icon={BookOpen}>
        Playbook
      </Badge>
      {version && <Badge tone="success">Published v{version}</Badge>}
      {mayEdit ? <SaveState /> : <Badge>Read-only</Badge>}
    </>
  );
  return (
    <TopBar parent={{ href: "/", name: "Workflows" }} title={title} beside={beside}>
      {!isEmpty && (
        <Button {...opens("problems")}>
          <ProblemCount problems={problems} />
        </Button>
      )}
      <Button icon={SlidersHorizontal} title="Details" {...opens("settings")}>
        <span className="bar-label">Details</span>
      </Button>
      <Button icon={FileCode} title="YAML" {...opens("yaml")}>
        <span className="bar-label">YAML</span>
      </Button>
      <WorkflowMenu label="More" workflow={{ name, title, archived }} editor={editor} />
      <ReleaseActions />
      {mayEdit && (
        <Button look="primary" icon={Footprints} disabled={isEmpty} onClick={() => setAsking(true)}>
          Walk
        </Button>
      )}
      {isAsking && <WalkDialog name={name} version={version} onWalk={onWalk} onClose={() => setAsking(false)} />}
    </TopBar>
  );
}

interface DialogProps extends Props {
  name: string;
  version: number | null | undefined;
  onClose: () => void;
}

function WalkDialog({ name, version, onWalk, onClose }: DialogProps) {
  const { editor, show } = useSession();
  const start = useMutation({
    async mutationFn() {
      await editor.requireSaved();
      return body(client.POST("/api/v1/playbooks/{name}/walks", { ...named(name), body: { version: "draft" } }));
    },
    onSuccess({ id }) {
      onWalk(id);
      show("run");
      onClose();
    },
  });
  return (
    <FormDialog
      title="Walk this playbook"
      description="The walker does each step and reports what came of it. Flowyard records that, and executes nothing."
      verb="Walk the draft myself"
      action={start}
      onClose={onClose}
    >
      <div className="field">
        <span className="field-label">Ask an agent</span>
        <Copyable label="Prompt" text={`Walk the Flowyard playbook "${name}", reporting each step.`} />
        <p className="field-hint">
          A{" "}
          <Link className="link" href="/agents">
            connected agent
          </Link>{" "}
          walks {version ? `version ${version}` : "the draft"}, live on this canvas.
        </p>
      </div>
    </FormDialog>
  );
}
