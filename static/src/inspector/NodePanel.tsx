import { useState, type ReactNode } from "react";
import { useCatalogue } from "../api/catalogue";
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
  run: string | undefined;
  actions?: ReactNode;
  /** Shown above the settings. */
  notices?: ReactNode;
  footer?: ReactNode;
  onChange?: (key: string, value: unknown) => void;
  onClose: () => void;
}

export function NodePanel({ document, node, run, actions, notices, footer, onChange, onClose }: Props) {
  const type = useCatalogue().types.get(node.type);
  const hasRun = useTrace((trace) => trace.visitsOf(node.id) > 0);
  const [tab, setTab] = useState<"steps" | "settings">(hasRun ? "steps" : "settings");
  const labels = labelsOf({ nodes: [node] });
  const nodes = [...labels.keys()];
  return (
    <Panel
      name="Node"
      icon={<Glyph type={type} />}
      title={labelOf(node)}
      subtitle={`${type?.title ?? node.type} · ${node.id}`}
      wide={tab === "settings" && (node.type === "code" || "body" in node)}
      actions={actions}
      footer={footer}
      onClose={onClose}
    >
      {run && (
        <Segments label="View" choices={{ steps: "Steps", settings: "Settings" }} value={tab} onChange={setTab} />
      )}
      {run && tab === "steps" ? (
        <>
          <RunRequests run={run} nodes={nodes} />
          <StepList nodes={nodes} labels={labels} />
        </>
      ) : (
        <>
          {notices}
          {type && <NodeSettings document={document} node={node} type={type} onChange={onChange} />}
        </>
      )}
    </Panel>
  );
}
