import { lazy, useCallback, useState } from "react";
import { useSearchParams } from "wouter";
import { useNodeTypes } from "../api/catalogue";
import type { Run } from "../api/types";
import { findNode, titleOf } from "../document/model";
import { NodePanel } from "../inspector/NodePanel";
import { RunBar } from "../runs/RunBar";
import type { Step } from "../runs/steps";
import { useRun, useWatch, useWatching, useWhole } from "../runs/watch";
import { TopBar } from "../shell/TopBar";
import { Badge } from "../ui/Notice";
import { hasRoomForPanel } from "../ui/screen";
import { Unloaded } from "../ui/States";
import { RunActions } from "./actions/RunActions";
import "./inspection.css";
import { useLens } from "./lens";
import { originOf, TheFamily, useFamily } from "./names";
import { MomentPanel, Overview } from "./Overview";
import { useRunFamily } from "./queries";
import { RunCanvas } from "./RunCanvas";
import { Scrubber } from "./Scrubber";
import { StepPanel } from "./step/StepPanel";
import { Timeline } from "./timeline/Timeline";

const WalkView = lazy(() => import("../playbooks/WalkView"));

export default function RunPage({ id }: { id: string }) {
  const [types, run] = [useNodeTypes(), useRun(id)];
  const family = useRunFamily(id, run.data);
  useWatching(run.data?.id);
  // For one render, the store may still hold the run of the page before.
  const isWatched = useWatch((watch) => watch.run === run.data?.id);
  if (!isWatched || !run.data || !family.data || !types.data) return <Unloaded queries={[run, family, types]} />;
  return (
    <TheFamily value={family.data}>
      <TopBar
        parent={{ href: "/runs", name: "Runs" }}
        title={titleOf(family.data.root)}
        beside={<Badge>{originOf(run.data)}</Badge>}
      >
        <RunActions run={run.data} />
      </TopBar>
      {run.data.kind === "playbook" ? (
        <WalkView run={run.data} document={family.data.root} />
      ) : (
        <Inspector run={run.data} />
      )}
    </TheFamily>
  );
}

function Inspector({ run }: { run: Run }) {
  const family = useFamily();
  const { step, idle, pick, select } = usePicking();
  const [until, setUntil] = useState<number>();
  const [isPanelOpen, setPanelOpen] = useState(hasRoomForPanel);
  useLens(until, step?.scope);
  const document = family.documentOf(step?.scope);
  const idleNode = findNode(document, idle);
  const showsRun = isPanelOpen && !step && !idleNode && until === undefined;

  function scrubTo(seq: number | undefined) {
    if (step ?? idle) pick(undefined);
    setUntil(seq);
  }

  function showRun() {
    scrubTo(undefined);
    setPanelOpen(true);
  }

  function panel() {
    const onClose = () => setPanelOpen(false);
    if (idleNode)
      return <NodePanel key={idle} document={document} node={idleNode} run={run.id} onClose={() => pick(step)} />;
    if (step) return <StepPanel run={run} step={step} onPick={pick} onRewind={setUntil} />;
    if (!isPanelOpen) return null;
    if (until !== undefined) return <MomentPanel run={run} until={until} onPick={pick} onClose={onClose} />;
    return <Overview run={run} onPick={pick} onClose={onClose} />;
  }

  return (
    <div className="workbench">
      <div className="inspection">
        <RunCanvas workflow={run.workflow} step={step} node={idle ?? step?.node} onSelect={select}>
          <RunBar run={run.id} isReal={!run.test} onShow={showsRun ? undefined : showRun} />
        </RunCanvas>
        <Scrubber until={until} onChange={scrubTo} />
        <Timeline picked={step} until={until} onPick={pick} />
      </div>
      {panel()}
    </div>
  );
}

/** The picked step is kept in the address, so that it can be linked to. `idle` is a selected node with no step. */
function usePicking() {
  const [search, setSearch] = useSearchParams();
  const step = useWhole((whole) => whole.everyStep.get(Number(search.get("step"))));
  const [idle, setIdle] = useState<string>();
  const pick = useCallback(
    (picked: Step | undefined) => {
      setIdle(undefined);
      setSearch(picked ? { step: String(picked.id) } : {}, { replace: true });
    },
    [setSearch],
  );
  const select = useCallback(
    (node: string | undefined) => {
      const steps = node ? useWatch.getState().trace.stepsOf(node) : [];
      const visits = steps.filter(({ isCall }) => !isCall);
      if (node && visits.length === 0) setIdle(node);
      else pick(visits.find(({ status }) => status === "asking" || status === "failed") ?? visits.at(-1));
    },
    [pick],
  );
  return { step, idle, pick, select };
}
