import { useMutation } from "@tanstack/react-query";
import { BookOpen, FileCode, Footprints, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useSummaries } from "../api/callables";
import { body, client } from "../api/client";
import { stepsOf } from "../document/model";
import { DraftBar } from "../editor/DraftBar";
import { ProblemCount } from "../editor/ProblemCount";
import { useAttention, useDraft, useSession, type View } from "../editor/session";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { FormDialog } from "../ui/Dialog";
import { Badge } from "../ui/Notice";
import { named } from "../versions/queries";

interface Props {
  onWalk: (id: string) => void;
}

export function PlaybookBar({ onWalk }: Props) {
  const { show } = useSession();
  const { saved, document } = useDraft((draft) => draft);
  const { name, problems } = saved;
  const shown = useAttention(({ view, selection }) => (view === "yaml" || selection.length === 0 ? view : undefined));
  const version = useSummaries([name]).get(name)?.latestVersion;
  const [isAsking, setAsking] = useState(false);
  const isEmpty = stepsOf(document).length === 0;
  const opens = (view: View) => ({
    look: "quiet" as const,
    "aria-pressed": shown === view,
    onClick: () => show(shown === view ? undefined : view),
  });
  const badge = (
    <Badge tone="accent" icon={BookOpen}>
      Playbook
    </Badge>
  );
  const action = (
    <Button look="primary" icon={Footprints} disabled={isEmpty} onClick={() => setAsking(true)}>
      Walk
    </Button>
  );
  return (
    <DraftBar badge={badge} action={action}>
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
      {isAsking && <WalkDialog name={name} version={version} onWalk={onWalk} onClose={() => setAsking(false)} />}
    </DraftBar>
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
