import { useState } from "react";
import { useNodeTypes } from "../api/catalogue";
import type { NodeType } from "../api/types";
import { Glyph } from "../canvas/Glyph";
import { labelOf, labelsOf, type DocumentNode, type JsonMap } from "../document/model";
import { RunRequests } from "../inbox/RunRequests";
import { StepList } from "../runs/StepList";
import { useTrace } from "../runs/watch";
import { Segments } from "../ui/Segments";
import { NodeSettings } from "./NodeSettings";
import { Panel } from "./Panel";

interface Props {
  document: JsonMap;
  node: DocumentNode;
  run: string;
  onClose: () => void;
}

/** A node as a past run had it. */
export function NodePanel({ document, node, run, onClose }: Props) {
  const type = useNodeTypes().data?.get(node.type);
  const [tab, setTab] = useTab(node);
  return (
    <Panel name="Node" {...headingOf(node, type)} onClose={onClose}>
      <Tabs tab={tab} onChange={setTab} />
      {tab === "steps" ? <NodeSteps run={run} node={node} /> : <NodeSettings {...{ document, node, type }} />}
    </Panel>
  );
}

export const headingOf = (node: DocumentNode, type: NodeType | undefined) => ({
  icon: <Glyph type={type} />,
  title: labelOf(node),
  subtitle: `${type?.title ?? node.type} · ${node.id}`,
});

type Tab = "steps" | "settings";

export function useTab(node: DocumentNode) {
  const hasRun = useTrace((trace) => trace.visitsOf(node.id) > 0);
  return useState<Tab>(hasRun ? "steps" : "settings");
}

export function Tabs({ tab, onChange }: { tab: Tab; onChange: (tab: Tab) => void }) {
  return <Segments label="View" choices={{ steps: "Steps", settings: "Settings" }} value={tab} onChange={onChange} />;
}

/** `ownsRun` is for a run that was started for this node, all of whose requests belong here. */
export function NodeSteps({ run, node, ownsRun }: { run: string; node: DocumentNode; ownsRun?: boolean }) {
  const labels = labelsOf({ nodes: [node] });
  const nodes = [...labels.keys()];
  return (
    <>
      <RunRequests run={run} nodes={ownsRun ? undefined : nodes} />
      <StepList nodes={nodes} labels={labels} />
    </>
  );
}
