import { Activity, GitBranch, History, MoveRight } from "lucide-react";
import { Link } from "wouter";
import type { Run } from "../api/types";
import { RunRequests } from "../inbox/RunRequests";
import { Panel } from "../inspector/Panel";
import { dollars, dotted } from "../runs/figures";
import { Ending } from "../runs/RunPanel";
import { Captioned, ErrorNotice } from "../runs/StepList";
import type { Step } from "../runs/steps";
import type { Trace } from "../runs/trace";
import { useWatch } from "../runs/watch";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { duration, sentence } from "../ui/text";
import { useJournal } from "./lens";
import { describeMoment, stepAt } from "./moments";
import { useFamily } from "./names";
import { StateAt } from "./State";

interface Props {
  run: Run;
  onPick: (step: Step) => void;
  onClose: () => void;
}

/** The run as a whole, as it is now. */
export function Overview({ run, onPick, onClose }: Props) {
  const [whole, family] = [useJournal(), useFamily()];
  const cause = whole.error && causeOf(whole);
  return (
    <Panel icon={<Activity />} title={run.test ? "Test run" : "Run"} subtitle={<code>{run.id}</code>} onClose={onClose}>
      <RunRequests run={run.id} />
      <Ending />
      {cause && <Button onClick={() => onPick(cause)}>Show the step that failed: {family.nameOf(cause)}</Button>}
      <Origins run={run} />
      <Facts run={run} />
      {whole.seq > 0 && <Captioned caption="Input" value={whole.input} />}
      {whole.seq > 0 && <StateAt run={run.id} at={whole.seq} />}
    </Panel>
  );
}

/** The innermost step whose failure nothing dealt with. */
function causeOf({ steps }: Trace): Step | undefined {
  const isUnhandled = ({ status, route }: Step) => status === "failed" && !route;
  let cause = steps.find((step) => !step.scope.owner && !step.isCall && isUnhandled(step));
  while (cause) {
    const inner = [...cause.scopes.flatMap((scope) => scope.steps), ...cause.calls].find(isUnhandled);
    if (!inner) break;
    cause = inner;
  }
  return cause;
}

function Origins({ run }: { run: Run }) {
  const moves = useJournal().events.filter((event) => event.type === "run.moved");
  return (
    <>
      {run.forkedFrom && (
        <Notice icon={GitBranch}>
          A fork of{" "}
          <Link className="inline-link" href={`/runs/${run.forkedFrom}`}>
            run {run.forkedFrom.slice(0, 8)}
          </Link>
          . Inherited steps did not run again and cost nothing. Each write asks for consent.
        </Notice>
      )}
      {moves.map(({ seq, at, by, from, version }) => (
        <Notice key={seq} icon={MoveRight}>
          {by} moved this run from version {from} to version {version}, <Ago at={at} />.
        </Notice>
      ))}
    </>
  );
}

function Facts({ run: { createdAt, endedAt, usage } }: { run: Run }) {
  const whole = useJournal();
  const first = whole.events[0];
  const hasSpent = usage.inputTokens + usage.outputTokens > 0;
  const facts = {
    Started: <Ago at={createdAt} />,
    Took: endedAt && duration(createdAt, endedAt),
    Steps: whole.everyStep.size.toLocaleString(),
    Trigger:
      first?.type === "run.started" &&
      (/^(api|mcp)$/.test(first.trigger) ? first.trigger.toUpperCase() : sentence(first.trigger)),
    "Tokens in / out": hasSpent && `${usage.inputTokens.toLocaleString()} / ${usage.outputTokens.toLocaleString()}`,
    Cost: hasSpent && dollars(usage.usd),
  };
  return (
    <dl className="run-facts">
      {Object.entries(facts).map(
        ([name, fact]) =>
          fact && (
            <div key={name}>
              <dt className="caption">{name}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** The run as it was just after one event. */
export function MomentPanel({ run, until, onPick, onClose }: Props & { until: number }) {
  const [{ trace, whole }, family] = [useWatch(), useFamily()];
  const [event, step] = [whole.events[until - 1], stepAt(whole, until)];
  const then = stepAt(trace, until);
  const isInherited = until < (whole.forked?.seq ?? 0);
  const subtitle = dotted(
    event && new Date(event.at).toLocaleString(),
    `event ${until.toLocaleString()}`,
    isInherited && "inherited",
  );
  const actions = step && (
    <Button small onClick={() => onPick(step)}>
      Open step
    </Button>
  );
  return (
    <Panel
      name="Moment"
      icon={<History />}
      title={describeMoment(whole, family, until)}
      {...{ subtitle, actions, onClose }}
    >
      <StateAt run={run.id} at={until} step={step} />
      {then?.error && <ErrorNotice error={then.error} />}
      {then?.status === "done" ? (
        <Captioned caption="Output" value={then.output} />
      ) : (
        <Captioned caption={step ? "Input" : "Input of the run"} value={step ? step.input : whole.input} />
      )}
    </Panel>
  );
}
