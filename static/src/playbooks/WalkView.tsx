import { ReactFlowProvider } from "@xyflow/react";
import { useState } from "react";
import type { Run } from "../api/types";
import { labelOf, type JsonMap } from "../document/model";
import { Panel } from "../inspector/Panel";
import { RunBar } from "../runs/RunBar";
import { hasRoomForPanel } from "../ui/screen";
import { findStep } from "./edits";
import { kindOf, StepGlyph } from "./kinds";
import { PlaybookCanvas } from "./PlaybookCanvas";
import { Visits, WalkPanel } from "./WalkPanel";
import { Wording } from "./Wording";

/** What the page of a run shows when that run is a walk. */
export default function WalkView({ run, document }: { run: Run; document: JsonMap }) {
  const [selected, select] = useState<string>();
  const [isOpen, setOpen] = useState(hasRoomForPanel);
  const step = findStep(document, selected);

  function showWalk() {
    select(undefined);
    setOpen(true);
  }

  return (
    <div className="workbench">
      <ReactFlowProvider>
        <PlaybookCanvas document={document} selected={selected} onSelect={select}>
          <RunBar run={run.id} isReal onShow={isOpen && !step ? undefined : showWalk} />
        </PlaybookCanvas>
      </ReactFlowProvider>
      {step ? (
        <Panel
          name="Step"
          icon={<StepGlyph type={step.type} />}
          title={labelOf(step)}
          subtitle={`${kindOf(step.type).name} step`}
          onClose={() => select(undefined)}
        >
          <Wording step={step} />
          <Visits of={step.id} />
        </Panel>
      ) : (
        isOpen && <WalkPanel run={run} onClose={() => setOpen(false)} />
      )}
    </div>
  );
}
