import { Table2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { asMap, asText } from "../document/model";
import { Button, IconButton } from "../ui/Button";
import { Data } from "../ui/Data";
import { Dialog } from "../ui/Dialog";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";
import { duration } from "../ui/text";
import type { StepError } from "./events";
import { dotted, spending } from "./figures";
import { STEP_STATES, type StepStatus } from "./status";
import type { Step } from "./steps";
import { useWatch } from "./watch";

const Explorer = lazy(() => import("../inspector/data/DataView"));

const AT_ONCE = 50;

interface Props {
  /** The nodes whose steps to list. By default all. */
  nodes?: string[];
  labels: ReadonlyMap<string, string>;
}

/** The latest steps in order, each unfolding to its input and its output or error. */
export function StepList({ nodes, labels }: Props) {
  const { trace } = useWatch();
  const [limit, setLimit] = useState(AT_ONCE);
  const lists = nodes?.map(trace.stepsOf) ?? [trace.steps];
  const total = lists.reduce((sum, { length }) => sum + length, 0);
  const steps = lists
    .flatMap((list) => list.slice(-limit))
    .sort((a, b) => a.id - b.id)
    .slice(-limit);
  const latest = nodes && steps.findLast(({ isCall }) => !isCall);
  if (total === 0) return <p className="faint">{nodes ? "This node has not run." : "No step has started."}</p>;
  return (
    <div className="steps">
      {total > limit && (
        <Button small onClick={() => setLimit(limit * 2)}>
          Show earlier steps ({(total - limit).toLocaleString()})
        </Button>
      )}
      {steps.map((step) => {
        const status = trace.statusOfStep(step);
        const summary = (
          <>
            <StateMark status={status} />
            <span className="truncate">
              {step.isCall ? `Call ${asText(asMap(step.input).tool)}` : (labels.get(step.node) ?? step.node)}
            </span>
            <span className="step-note truncate grow">{noteOn(step)}</span>
            <span className="step-time">
              {step.endedAt ? duration(step.startedAt, step.endedAt) : STEP_STATES[status].name}
            </span>
          </>
        );
        return (
          <Fold
            key={step.id}
            className={step.isCall ? "step call" : "step"}
            summary={summary}
            startOpen={step === latest}
          >
            <StepFacts step={step} />
          </Fold>
        );
      })}
    </div>
  );
}

export function StateMark({ status }: { status: StepStatus }) {
  const { icon: Icon, tone, name } = STEP_STATES[status];
  return (
    <span className="mark" data-tone={tone} role="img" aria-label={name}>
      <Icon className={status === "running" ? "spin" : undefined} />
    </span>
  );
}

export const noteOn = ({ route, pinned, edited }: Step) =>
  dotted(route !== "next" && route, pinned && "pinned", edited && "edited");

function StepFacts({ step }: { step: Step }) {
  return (
    <div className="stack tight">
      {step.error && <ErrorNotice error={step.error} />}
      {step.status === "done" && <Captioned caption={step.pinned ? "Pinned output" : "Output"} value={step.output} />}
      {!step.endedAt && step.stream && <Captioned caption="The model is writing" value={step.stream} />}
      <Captioned caption="Input" value={step.input} />
      {step.usage && <p className="field-hint">{spending(step.usage)}</p>}
    </div>
  );
}

export function Captioned({ caption, value }: { caption: string; value: unknown }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <section className="field" aria-label={caption}>
      <div className="field-top row">
        <h4 className="caption grow">{caption}</h4>
        {typeof value === "object" && value !== null && (
          <IconButton small label="View as tree, table or JSON" icon={Table2} onClick={() => setOpen(true)} />
        )}
      </div>
      <Data value={value} />
      {isOpen && (
        <Dialog title={caption} wide onClose={() => setOpen(false)}>
          <Suspense>
            <Explorer label={caption} value={value} />
          </Suspense>
        </Dialog>
      )}
    </section>
  );
}

export function ErrorNotice({ error }: { error: StepError }) {
  return (
    <Notice tone="danger">
      <p className="prose">{error.message}</p>
      <p className="field-hint">
        Error code: <code>{error.code}</code>
      </p>
    </Notice>
  );
}
