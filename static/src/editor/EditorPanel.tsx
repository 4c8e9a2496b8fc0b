import { ExternalLink, Sparkles } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import type { Run } from "../api/types";
import { findNode, labelsOf } from "../document/model";
import { NodeEditor } from "../inspector/node/NodeEditor";
import { ProblemsPanel } from "../inspector/Problems";
import { WorkflowPanel } from "../inspector/WorkflowPanel";
import { RunPanel } from "../runs/RunPanel";
import { Button, IconButton } from "../ui/Button";
import { useCommands } from "./commands";
import { useAttention, useDraft, useSession, WHY_IT_FAILED } from "./session";

interface Props {
  run: Run | undefined;
  runIsLoading: boolean;
}

/** The opened or selected node's panel, or else the one that was asked for. */
export function EditorPanel({ run, runIsLoading }: Props) {
  const { show, attend } = useSession();
  const document = useDraft((draft) => draft.document);
  const selected = useAttention(({ selection }) => (selection.length === 1 ? selection[0] : undefined));
  const opened = useAttention((attention) => attention.opened);
  const view = useAttention((attention) => attention.view);
  const commands = useCommands();
  const [, navigate] = useLocation();
  // A node that is renamed keeps its panel, and with it the focus.
  const [renamed, setRenamed] = useState<{ id: string; key: string }>();
  const node = findNode(document, opened) ?? findNode(document, selected);

  if (node) {
    const key = renamed?.id === node.id ? renamed.key : node.id;
    const rename = (id: string) => {
      commands?.rename(node.id, id);
      setRenamed({ id, key });
    };
    return <NodeEditor key={key} node={node} run={run} isFull={node.id === opened} onRename={rename} />;
  }
  if (view === "settings") return <WorkflowPanel />;
  if (view === "problems") return <ProblemsPanel />;
  if (view === "run" && run) {
    const actions = (
      <>
        {commands && run.status === "failed" && (
          <Button small icon={Sparkles} onClick={() => attend({ view: "assistant", question: WHY_IT_FAILED })}>
            Ask why
          </Button>
        )}
        <IconButton label="Open the run's page" icon={ExternalLink} onClick={() => navigate(`/runs/${run.id}`)} />
      </>
    );
    return <RunPanel run={run} labels={labelsOf(document)} actions={actions} onClose={() => show(undefined)} />;
  }
  // Holds the room, so that the canvas is fitted to what will be left of it.
  return view === "run" && runIsLoading && <div className="panel" />;
}
