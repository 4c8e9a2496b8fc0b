import { asMap, asText } from "../../document/model";
import { dotted, spending } from "../../runs/figures";
import type { StepStatus } from "../../runs/status";
import { Captioned, ErrorNotice, StateMark } from "../../runs/StepList";
import { addUsage, type Step } from "../../runs/steps";
import { Fold } from "../../ui/Fold";
import { duration, sentence } from "../../ui/text";
import { attemptsOf, type Attempt, type Doing } from "./attempts";

/** An `on-trigger` step waits once for each signal, for as long as its run lives. */
const MOST_DOINGS = 50;

const usageOf = ({ closed }: Doing) => (closed && "usage" in closed ? closed.usage : undefined);
const took = ({ startedAt, endedAt }: Attempt | Doing) => endedAt && duration(startedAt, endedAt);

/** Each attempt of a step, with what it called and waited for. */
export function AttemptList({ step }: { step: Step }) {
  const attempts = attemptsOf(step);
  if (attempts.length === 1 && !attempts[0]?.doings.length) return null;
  return attempts.map((attempt, index) => {
    const title = attempts.length > 1 ? `Attempt ${index + 1}` : "Calls and waits";
    const usages = attempt.doings.flatMap((doing) => usageOf(doing) ?? []);
    return (
      <section key={index} className="stack tight" aria-label={title}>
        <div className="row">
          <h4 className="caption grow">{title}</h4>
          {attempts.length > 1 && (
            <span className="step-time">{dotted(spending(usages.reduce(addUsage, NOTHING)), took(attempt))}</span>
          )}
        </div>
        {attempt.doings.length > MOST_DOINGS && (
          <p className="field-hint">
            The latest {MOST_DOINGS} of {attempt.doings.length.toLocaleString()}
          </p>
        )}
        <div className="steps">
          {attempt.doings.slice(-MOST_DOINGS).map((doing) => (
            <DoingFold key={doing.opened.seq} doing={doing} />
          ))}
        </div>
        {attempt.error && attempt.error !== step.error && <ErrorNotice error={attempt.error} />}
      </section>
    );
  });
}

const NOTHING = { inputTokens: 0, outputTokens: 0, usd: 0 };

function DoingFold({ doing }: { doing: Doing }) {
  const { opened, closed } = doing;
  const summary = (
    <>
      <StateMark status={statusOf(doing)} />
      <span className="truncate">{titleOf(doing)}</span>
      <span className="step-note truncate grow">{noteOn(doing)}</span>
      <span className="step-time">{took(doing)}</span>
    </>
  );
  const usage = usageOf(doing);
  return (
    <Fold className="step" summary={summary}>
      <div className="stack tight">
        <p className="field-hint">
          {dotted(
            new Date(opened.at).toLocaleString(),
            usage && `${usage.inputTokens.toLocaleString()} tokens in, ${usage.outputTokens.toLocaleString()} out`,
          )}
        </p>
        {opened.type === "call.started" && opened.tool && <Captioned caption="Arguments" value={opened.arguments} />}
        {opened.type === "request.opened" && <Captioned caption="Request" value={opened.request} />}
        {closed?.type === "call.finished" && <Captioned caption="Came back" value={closed.result} />}
        {closed?.type === "call.failed" && <ErrorNotice error={closed.error} />}
        {closed?.type === "request.answered" && <Captioned caption="Answer" value={closed.answer} />}
      </div>
    </Fold>
  );
}

function statusOf({ opened, closed, endedAt, isWait }: Doing): StepStatus {
  if (!endedAt) return opened.type === "request.opened" ? "asking" : isWait ? "waiting" : "running";
  if (closed?.type === "call.failed") return "failed";
  const cameToNothing = closed ? closed.type === "call.dropped" || closed.type === "request.closed" : !isWait;
  return cameToNothing ? "cancelled" : "done";
}

function titleOf({ opened, closed }: Doing): string {
  if (opened.type === "request.opened") return opened.request.title ?? sentence(opened.request.kind);
  if (opened.type === "timer.set") return `Sleep until ${new Date(opened.due).toLocaleString()}`;
  if (opened.type !== "call.started") return `Signal ${opened.name}`;
  const model = closed?.type === "call.finished" && asText(asMap(closed.result).model);
  return opened.tool ?? (opened.url ? `${opened.method} ${opened.url}` : model || sentence(opened.kind));
}

function noteOn(doing: Doing): string {
  const { closed, endedAt, isWait } = doing;
  if (!closed) return endedAt && !isWait ? "no result was recorded" : "";
  if (closed.type === "request.answered") return dotted(asText(closed.answer.decision), asText(closed.answer.by));
  if (closed.type === "request.closed") return closed.reason;
  if (closed.type === "call.dropped") return "never sent";
  return dotted("inDoubt" in closed && "in doubt", "inherited" in closed ? "inherited" : spending(usageOf(doing)));
}
