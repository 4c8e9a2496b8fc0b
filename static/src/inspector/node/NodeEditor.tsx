import { ArrowRightFromLine, Maximize2, Minimize2, Pin, Trash2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Run } from "../../api/types";
import { asMap, graphHolding, type DocumentNode } from "../../document/model";
import { useCommands } from "../../editor/commands";
import { useDraft, useDraftCatalogue, useSession } from "../../editor/session";
import { AssistantContext } from "../../forms/assistant";
import { IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { setNodeField } from "../edits";
import { Marked, Strays } from "../Marked";
import { headingOf, NodeSteps, Tabs, useTab } from "../NodePanel";
import { NodeSettings } from "../NodeSettings";
import { Panel, PanelHeader } from "../Panel";
import { Missed } from "./Missed";
import { Trial } from "./Trial";
import { useFacts } from "./useFacts";

const FullPanel = lazy(() => import("./FullPanel"));

interface Props {
  node: DocumentNode;
  run: Run | undefined;
  isFull: boolean;
  onRename: (id: string) => void;
}

/** A node of the draft: beside the canvas, or over it between its upstream data and its output. */
export function NodeEditor({ node, run, isFull, onRename }: Props) {
  const { editor, select, attend } = useSession();
  const document = useDraft((draft) => draft.document);
  const saved = useDraft((draft) => draft.saved);
  const commands = useCommands();
  const [tab, setTab] = useTab(node);
  const [ownRun, setOwnRun] = useState<string>();
  const [visit, setVisit] = useState<{ run: string | undefined; step: number }>();
  const step = visit?.run === run?.id ? visit?.step : undefined;
  const facts = useFacts(node.id, run, step);
  const type = useDraftCatalogue().types.get(node.type);
  const ownsRun = run !== undefined && run.id === ownRun;
  const expand = () => attend({ opened: node.id });
  const shrink = () => attend({ opened: undefined, selection: [node.id] });

  function started({ id }: Run) {
    setOwnRun(id);
    if (!isFull) setTab("steps");
  }

  const onChange = setNodeField.bind(null, editor, node);
  const settings = (
    <NodeSettings {...{ document, node, type, onRename }} offers={facts.offers} onChange={commands && onChange} />
  );
  const trial = commands && <Trial node={node} facts={facts} onStarted={started} />;
  const actions = (
    <>
      {commands && graphHolding(document, node.id)?.start !== node.id && (
        <IconButton label="Make this the start" icon={ArrowRightFromLine} onClick={() => commands.makeStart(node.id)} />
      )}
      {commands && <IconButton label="Delete node" icon={Trash2} onClick={() => commands.remove([node.id])} />}
      {isFull ? (
        <IconButton label="Back to the side panel" icon={Minimize2} onClick={shrink} />
      ) : (
        <IconButton label="Expand panel" icon={Maximize2} onClick={expand} />
      )}
    </>
  );
  const heading = { ...headingOf(node, type), actions };
  const pin = saved.pinned.includes(node.id) && asMap(asMap(document.pins)[node.id]);
  return (
    <AssistantContext value={facts.assistant}>
      <Marked problems={saved.problems.filter((problem) => problem.node === node.id)}>
        {isFull ? (
          <Suspense fallback={<div className="panel" />}>
            <FullPanel
              header={<PanelHeader {...heading} onClose={shrink} />}
              {...{ node, facts, run, ownsRun, step, trial, settings }}
              earlier={commands && <Trial node={node} facts={facts} onlyEarlier onStarted={started} />}
              onStep={(step) => setVisit({ run: run?.id, step })}
              onClose={shrink}
            />
          </Suspense>
        ) : (
          <Panel
            name="Node"
            {...heading}
            wide={node.type === "code"}
            bar={trial}
            footer={<Strays />}
            onClose={() => select()}
          >
            {run && <Tabs tab={tab} onChange={setTab} />}
            {run && tab === "steps" ? (
              <>
                {ownsRun && <Missed node={node} facts={facts} />}
                <NodeSteps run={run.id} node={node} ownsRun={ownsRun} />
              </>
            ) : (
              <>
                {pin && (
                  <Notice tone="pinned" icon={Pin}>
                    {pin.unlessModel ? "Pinned until a model is set up." : "Pinned in test runs."}{" "}
                    <button type="button" className="link" onClick={expand}>
                      Show the output
                    </button>
                  </Notice>
                )}
                {settings}
              </>
            )}
          </Panel>
        )}
      </Marked>
    </AssistantContext>
  );
}
