import { ArrowRightFromLine, ExternalLink, PinOff, Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import type { Problem, Run } from "../api/types";
import { asMap, cardIds, labelsOf, nodesOf, type DocumentNode, type JsonMap } from "../document/model";
import { NodePanel } from "../inspector/NodePanel";
import { ProblemNotice, ProblemsPanel } from "../inspector/Problems";
import { WorkflowPanel } from "../inspector/WorkflowPanel";
import { RunPanel } from "../runs/RunPanel";
import { Button, IconButton } from "../ui/Button";
import { Data } from "../ui/Data";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";
import { useCommands } from "./commands";
import { useAttention, useDraft, useSession } from "./session";

interface Props {
  run: Run | undefined;
  runIsLoading: boolean;
}

/** The selected node's panel, or else the one that was asked for. */
export function EditorPanel(props: Props) {
  const { run } = props;
  const { select: onSelect, show: onView } = useSession();
  const document = useDraft((draft) => draft.document);
  const saved = useDraft((draft) => draft.saved);
  const selected = useAttention(({ selection }) => (selection.length === 1 ? selection[0] : undefined));
  const view = useAttention((attention) => attention.view);
  const commands = useCommands();
  const [, navigate] = useLocation();
  const node = nodesOf(document).find(({ id }) => id === selected);
  const close = () => onView(undefined);

  function openProblem(problem: Problem) {
    const card = cardIds(document).get(problem.node ?? "");
    if (card) onSelect(card);
    else onView("settings");
  }

  if (node) return <EditableNode key={node.id} node={node} {...props} />;
  if (view === "settings") {
    return <WorkflowPanel document={document} onChange={commands?.setWorkflowField.bind(commands)} onClose={close} />;
  }
  if (view === "problems") {
    return <ProblemsPanel problems={saved.problems} labels={labelsOf(document)} onOpen={openProblem} onClose={close} />;
  }
  if (view === "run" && run) {
    const open = (
      <IconButton label="Open the run's page" icon={ExternalLink} onClick={() => navigate(`/runs/${run.id}`)} />
    );
    return <RunPanel run={run} labels={labelsOf(document)} actions={open} onClose={close} />;
  }
  // Holds the room, so that the canvas is fitted to what will be left of it.
  return props.runIsLoading && <div className="panel" />;
}

function EditableNode({ node, run }: Props & { node: DocumentNode }) {
  const { select } = useSession();
  const document = useDraft((draft) => draft.document);
  const saved = useDraft((draft) => draft.saved);
  const commands = useCommands();
  const cards = cardIds(document);
  const actions = commands && (
    <>
      {document.start !== node.id && (
        <IconButton
          label="Make this the start"
          icon={ArrowRightFromLine}
          onClick={() => commands.setWorkflowField("start", node.id)}
        />
      )}
      <IconButton label="Delete node" icon={Trash2} onClick={() => commands.remove([node.id])} />
    </>
  );
  const notices = saved.pinned.includes(node.id) && (
    <PinnedOutput pin={asMap(asMap(document.pins)[node.id])} onUnpin={commands?.unpin.bind(commands, node.id)} />
  );
  const problems = saved.problems
    .filter((problem) => cards.get(problem.node ?? "") === node.id)
    .map((problem, index) => <ProblemNotice key={index} problem={problem} />);
  return (
    <NodePanel
      document={document}
      node={node}
      run={run?.id}
      actions={actions}
      notices={notices}
      footer={problems}
      onChange={commands?.setNodeField.bind(commands, node.id)}
      onClose={() => select()}
    />
  );
}

function PinnedOutput({ pin, onUnpin }: { pin: JsonMap; onUnpin?: () => void }) {
  return (
    <Notice tone="pinned">
      <Fold summary={pin.unlessModel ? "Pinned until a model is set up" : "Pinned in test runs"} className="pin-fold">
        <div className="stack tight">
          <p>Test runs use this in place of running the node. Deployments never do.</p>
          <Data value={pin.steps} />
          {onUnpin && (
            <Button small icon={PinOff} data-adds onClick={onUnpin}>
              Remove pin
            </Button>
          )}
        </div>
      </Fold>
    </Notice>
  );
}
