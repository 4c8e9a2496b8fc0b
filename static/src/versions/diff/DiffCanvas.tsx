import { ReactFlowProvider } from "@xyflow/react";
import { GitCompareArrows } from "lucide-react";
import { useMemo, useState } from "react";
import { useCatalogue } from "../../api/callables";
import { Canvas } from "../../canvas/Canvas";
import { findNode, labelOf } from "../../document/model";
import { Panel } from "../../inspector/Panel";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { hasRoomForPanel } from "../../ui/screen";
import { count } from "../../ui/text";
import type { Comparison } from "../comparison";
import "./diff.css";
import { DiffEntries } from "./DiffEntries";
import { Settings } from "./FieldChanges";
import { drawOverlay } from "./overlay";

interface Props {
  comparison: Comparison;
  /** What is compared with what, unless one side is shown alone. */
  pair: string | undefined;
}

export function DiffCanvas({ comparison, pair }: Props) {
  const catalogue = useCatalogue(comparison.before, comparison.after);
  const { diagram, entries, changes } = useMemo(() => drawOverlay(comparison, catalogue), [comparison, catalogue]);
  const marks = useMemo(() => (changes.size > 0 ? { changes } : {}), [changes]);
  const [selection, select] = useState<string[]>([]);
  const [isListed, setListed] = useState(hasRoomForPanel);
  const [selected] = selection;
  const unchanged = changes.has(selected ?? "") ? undefined : findNode(comparison.after, selected);
  const showsList = pair && (isListed || changes.has(selected ?? ""));
  const icon = <GitCompareArrows />;

  function close() {
    select([]);
    setListed(false);
  }

  return (
    <div className="workbench diff">
      <ReactFlowProvider>
        <Canvas diagram={diagram} marks={marks} selection={selection} onSelect={select}>
          {pair && !showsList && (
            <div className="floating diff-reopen">
              <Button look="quiet" icon={GitCompareArrows} onClick={() => setListed(true)}>
                {count(entries.length, "change")}
              </Button>
            </div>
          )}
        </Canvas>
      </ReactFlowProvider>
      {unchanged ? (
        <Panel
          name="Node"
          icon={icon}
          title={labelOf(unchanged)}
          subtitle={pair ? "Unchanged" : unchanged.type}
          onClose={() => select([])}
        >
          <Settings of={unchanged} />
        </Panel>
      ) : (
        showsList && (
          <Panel name="Changes" icon={icon} title={count(entries.length, "change")} subtitle={pair} onClose={close}>
            {entries.length === 0 && (
              <Notice>Nothing that affects a run differs. Positions, notes and pins are not compared.</Notice>
            )}
            <DiffEntries {...{ entries, comparison, selected, select }} />
          </Panel>
        )
      )}
    </div>
  );
}
