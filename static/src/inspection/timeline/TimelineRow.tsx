import { ChevronRight } from "lucide-react";
import { dotted, lasting, spending } from "../../runs/figures";
import { STEP_STATES } from "../../runs/status";
import { noteOn, StateMark } from "../../runs/StepList";
import { useWhole } from "../../runs/watch";
import { scopesAround } from "../lens";
import { countOf, preview, useFamily } from "../names";
import { attemptsOf } from "../step/attempts";
import type { Part, Row } from "./rows";
import type { Scale } from "./scale";

const DEEPEST_INDENT = 8;
const MOST_SEGMENTS = 20;

interface Props {
  row: Row;
  scale: Scale;
  until: number | undefined;
  isPicked: boolean;
  isCurrent: boolean;
  /** Outside its tree, a step says where it is. */
  withPlace: boolean;
  fold: (id: number, isOpen: boolean) => void;
  choose: (part: Part) => void;
}

export function TimelineRow({ row, scale, until, isPicked, isCurrent, withPlace, fold, choose }: Props) {
  const { part, depth, isOpen } = row;
  const family = useFamily();
  const status = useWhole((whole) => whole.statusOfStep(part));
  const [from, to] = [Date.parse(part.startedAt), part.endedAt ? Date.parse(part.endedAt) : scale.end];
  const step = "node" in part ? part : undefined;
  const attempts = step ? attemptsOf(step) : [];
  const place = withPlace ? scopesAround(step).map((scope) => family.nameOf(scope)) : [];
  const note = step
    ? dotted(...place, countOf(step.scopes), noteOn(step), attempts.length > 1 && `${attempts.length} attempts`)
    : preview(part.input);
  const segments = [
    ...attempts.slice(0, -1).map((attempt) => ({ ...attempt, tone: "danger" })),
    ...attempts.flatMap(({ doings }) =>
      doings.filter(({ isWait }) => isWait).map((each) => ({ ...each, tone: "warning" })),
    ),
  ];
  return (
    <div
      id={`part-${part.id}`}
      className="timeline-row"
      role="treeitem"
      aria-level={depth + 1}
      aria-expanded={isOpen}
      aria-selected={isPicked}
      data-current={isCurrent || undefined}
      data-ahead={(until !== undefined && part.id > until) || undefined}
      onClick={() => choose(part)}
    >
      <div className="row" style={{ paddingLeft: 14 * Math.min(depth, DEEPEST_INDENT) }}>
        <span
          className="timeline-fold"
          onClick={(event) => {
            if (isOpen === undefined) return;
            event.stopPropagation();
            fold(part.id, !isOpen);
          }}
        >
          {isOpen !== undefined && <ChevronRight />}
        </span>
        <StateMark status={status} />
        <span className="timeline-name truncate">{family.nameOf(part)}</span>
        <span className="step-note truncate grow">{dotted(note, spending(step?.usage))}</span>
        {!part.inherited && <span className="step-time">{lasting(Math.max(to - from, 0))}</span>}
      </div>
      <div className="timeline-track">
        {part.inherited ? (
          <span className="timeline-inherited">Inherited</span>
        ) : (
          <>
            <span
              className="timeline-bar"
              data-tone={STEP_STATES[status].tone}
              data-holds={isOpen !== undefined || undefined}
              style={scale.stretch(from, to)}
            />
            {segments.slice(-MOST_SEGMENTS).map(({ tone, startedAt, endedAt }, index) => (
              <span
                key={index}
                className="timeline-bar part"
                data-tone={tone}
                style={scale.stretch(Date.parse(startedAt), endedAt ? Date.parse(endedAt) : to)}
              />
            ))}
          </>
        )}
      </div>
    </div>
  );
}
