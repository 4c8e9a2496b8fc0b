import { useQuery } from "@tanstack/react-query";
import { ExternalLink, Footprints } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useMe } from "../api/catalogue";
import { body, client } from "../api/client";
import type { Run } from "../api/types";
import { labelsOf } from "../document/model";
import { ofRun, useRunFamily } from "../inspection/queries";
import { Panel } from "../inspector/Panel";
import { dotted } from "../runs/figures";
import { Ending } from "../runs/RunPanel";
import { STEP_STATES } from "../runs/status";
import { Captioned, noteOn, StateMark } from "../runs/StepList";
import { useTrace, useWatch } from "../runs/watch";
import { Ago } from "../ui/Ago";
import { Button, IconButton } from "../ui/Button";
import { Data } from "../ui/Data";
import { duration } from "../ui/text";
import { findStep } from "./edits";
import { Turn } from "./Turn";
import "./walk.css";

const AT_ONCE = 50;

interface Props {
  run: Run;
  /** Whether to offer the walk's own page. */
  hasPage?: boolean;
  onClose: () => void;
}

export function WalkPanel({ run, hasPage, onClose }: Props) {
  const [, navigate] = useLocation();
  // The walk keeps the steps that it began with, whatever the draft is by now.
  const document = useRunFamily(run.id, run).data?.root ?? {};
  const walk = useQuery({
    queryKey: ["walk", run.id],
    queryFn: () => body(client.GET("/api/v1/walks/{run_id}", { params: ofRun(run.id) })),
    staleTime: Infinity,
  }).data;
  const walker = walk?.byAgent ? `${walk.walker}'s agent` : walk?.walker;
  const isMine = useMe().data?.username === walker;
  const [input, turn] = [useTrace((trace) => trace.input), useTrace((trace) => trace.steps.length)];
  const open = useTrace(({ status, steps }) => (status === "waiting" ? steps.at(-1)?.node : undefined));
  const step = findStep(document, open);
  const subtitle = (
    <>
      {dotted(run.version ? `Version ${run.version}` : "Draft", walker)} · <Ago at={run.createdAt} />
    </>
  );
  const actions = hasPage && (
    <IconButton label="Open the walk's page" icon={ExternalLink} onClick={() => navigate(`/runs/${run.id}`)} />
  );
  return (
    <Panel icon={<Footprints />} title="Walk" {...{ subtitle, actions, onClose }}>
      {step && <Turn key={`${run.id} ${turn}`} walk={run.id} turn={turn} step={step} mayReport={isMine} />}
      <Ending />
      <Visits labels={labelsOf(document)} />
      {input !== null && input !== undefined && <Captioned caption="Input" value={input} />}
    </Panel>
  );
}

/** What the walker reported of one step, or of all. */
export function Visits({ of: node, labels }: { of?: string; labels?: ReadonlyMap<string, string> }) {
  const { trace } = useWatch();
  const [limit, setLimit] = useState(AT_ONCE);
  const steps = node ? trace.stepsOf(node) : trace.steps;
  if (steps.length === 0) return null;
  return (
    <section className="stack tight" aria-label="Reports">
      <h3 className="caption">Reports</h3>
      {steps.length > limit && (
        <Button small onClick={() => setLimit(limit * 2)}>
          Show earlier reports ({(steps.length - limit).toLocaleString()})
        </Button>
      )}
      <ol className="visits">
        {steps.slice(-limit).map((step, index, { length }) => (
          <li key={step.id}>
            <div className="row">
              <StateMark status={trace.statusOfStep(step)} />
              <strong className="truncate">
                {labels?.get(step.node) ?? `Visit ${steps.length - length + index + 1}`}
              </strong>
              <span className="step-note grow">{noteOn(step)}</span>
              <span className="step-time">
                {step.endedAt ? duration(step.startedAt, step.endedAt) : STEP_STATES.waiting.name}
              </span>
            </div>
            {(step.error ?? step.output ?? null) !== null && <Data value={step.error?.message ?? step.output} />}
          </li>
        ))}
      </ol>
    </section>
  );
}
