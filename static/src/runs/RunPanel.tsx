import { Activity, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../api/types";
import { RunRequests } from "../inbox/RunRequests";
import { Panel } from "../inspector/Panel";
import { Ago } from "../ui/Ago";
import { Data } from "../ui/Data";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";
import { duration } from "../ui/text";
import { dotted, spending } from "./figures";
import "./runs.css";
import { Captioned, ErrorNotice, StepList } from "./StepList";
import { useTrace } from "./watch";

interface Props {
  run: Run;
  labels: ReadonlyMap<string, string>;
  actions?: ReactNode;
  onClose: () => void;
}

export function RunPanel({ run, labels, actions, onClose }: Props) {
  const input = useTrace((trace) => trace.input);
  const facts = dotted(run.endedAt && `took ${duration(run.createdAt, run.endedAt)}`, spending(run.usage));
  const subtitle = (
    <>
      Started <Ago at={run.createdAt} />
      {facts && ` · ${facts}`}
    </>
  );
  return (
    <Panel icon={<Activity />} title={run.test ? "Test run" : "Run"} {...{ subtitle, actions, onClose }}>
      <RunRequests run={run.id} />
      <Ending />
      <section className="stack tight" aria-label="Steps">
        <h3 className="caption">Steps</h3>
        <StepList labels={labels} />
      </section>
      <Fold className="panel-fold" summary="Input of the run">
        <Captioned caption="Input" value={input} />
      </Fold>
    </Panel>
  );
}

export function Ending() {
  const result = useTrace((trace) => trace.result);
  const error = useTrace((trace) => trace.error);
  const cancelled = useTrace((trace) => trace.status === "cancelled");
  if (error) return <ErrorNotice error={error} />;
  if (cancelled) return <Notice>This run was cancelled. What it had already done stays done.</Notice>;
  if (!result) return null;
  return (
    <section className="result" data-tone="success" aria-label="Result">
      <h3 className="row">
        <CircleCheck />
        <span className="grow">Result</span>
        <span className="caption">Outcome</span>
        <code className="truncate">{result.outcome}</code>
      </h3>
      {result.output !== null && <Data value={result.output} />}
    </section>
  );
}
