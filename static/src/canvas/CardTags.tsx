import { CircleAlert, Minus, Pencil, Pin, Play, Plus, TriangleAlert } from "lucide-react";
import type { Problem } from "../api/types";
import { STEP_STATES, type StepStatus } from "../runs/status";
import { useTrace } from "../runs/watch";
import { sentence } from "../ui/text";
import { CHANGE_TONES, type CardNode, type Change } from "./elements";

const CHANGE_ICONS = { added: Plus, removed: Minus, changed: Pencil };

export function CardTags({ data, status }: { data: CardNode["data"]; status?: StepStatus }) {
  const { card, problems, change } = data;
  const isPinned = useTrace((trace) => trace.stepsOf(card.id).at(-1)?.pinned) || data.pinned;
  if (!(card.isStart || isPinned || problems.length > 0 || change || status)) return null;
  return (
    <div className="card-tags">
      {card.isStart && (
        <span className="card-tag start" data-inner={card.parent !== undefined || undefined}>
          <Play /> Start
        </span>
      )}
      {isPinned && (
        <span className="card-tag" data-tone="pinned" title="A pinned output stands in for this node in test runs">
          <Pin /> Pinned
        </span>
      )}
      <span className="grow" />
      {problems.length > 0 && <ProblemTag problems={problems} />}
      {change && <ChangeTag change={change} />}
      {status && <StatusTag id={card.id} status={status} />}
    </div>
  );
}

function ProblemTag({ problems }: { problems: Problem[] }) {
  const isError = problems.some(({ severity }) => severity === "error");
  const messages = problems.map(({ message }) => message).join("\n");
  return (
    <span className="card-tag problems" data-tone={isError ? "danger" : "warning"} title={messages}>
      {isError ? <CircleAlert /> : <TriangleAlert />}
      {problems.length}
    </span>
  );
}

function ChangeTag({ change }: { change: Change }) {
  const Icon = CHANGE_ICONS[change];
  return (
    <span className="card-tag solid" data-tone={CHANGE_TONES[change]}>
      <Icon />
      <span>{sentence(change)}</span>
    </span>
  );
}

function StatusTag({ id, status }: { id: string; status: StepStatus }) {
  const visits = useTrace((trace) => trace.visitsOf(id));
  const { icon: Icon, tone, name } = STEP_STATES[status];
  return (
    <span className="card-tag solid" data-tone={tone} title={name}>
      <Icon className={status === "running" ? "spin" : undefined} />
      {status !== "done" && name}
      {visits > 1 && <span>×{visits.toLocaleString()}</span>}
    </span>
  );
}
