import { Handle, Position, type NodeProps } from "@xyflow/react";
import { CircleAlert, Flag, Play, TriangleAlert } from "lucide-react";
import { use, useCallback } from "react";
import { asText, labelOf, type DocumentNode } from "../document/model";
import { StateMark } from "../runs/StepList";
import { useTrace } from "../runs/watch";
import { count } from "../ui/text";
import { ChangeMark } from "../versions/diff/ChangeSummary";
import { Board, type CellNode } from "./board";
import { routesOf } from "./flow";
import { START } from "./grid";
import { kindOf } from "./kinds";
import { Wording } from "./Wording";

/** More than a card has room for. */
const MOST_SHOWN = 1000;

export function StepCard({ id, data: { cell } }: NodeProps<CellNode>) {
  const { selected, onSelect, editing, lit, onHeight, show } = use(Board);
  const step = cell.step as DocumentNode;
  const { name, tone, icon: Icon } = kindOf(step.type);
  const status = useTrace((trace) => trace.statusOf(id));
  const measure = useCallback(
    (card: HTMLElement) => {
      const observer = new ResizeObserver(() => onHeight(id, card.offsetHeight));
      observer.observe(card);
      return () => observer.disconnect();
    },
    [id, onHeight],
  );
  return (
    <article
      ref={measure}
      className="step-card"
      aria-label={`${name}: ${labelOf(step)}`}
      title={asText(step.condition) || undefined}
      data-type={name.toLowerCase()}
      data-tone={tone}
      data-status={status}
      data-selected={selected === id || lit?.includes(id) || undefined}
    >
      {step.type === "conditional" && (
        <svg className="diamond" viewBox="0 0 220 168" aria-hidden>
          <path d="M103 4.3Q110-1 117 4.3L214 78.5Q221 84 214 89.5L117 163.7Q110 169 103 163.7L6 89.5Q-1 84 6 78.5Z" />
        </svg>
      )}
      <header className="row">
        <Icon />
        <button
          type="button"
          className="truncate grow"
          aria-pressed={selected === id}
          onClick={() => onSelect(id)}
          onFocus={({ target }) => target.matches(":focus-visible") && show(id)}
        >
          {labelOf(step)}
        </button>
        {step.type === "code" && <code className="truncate">{asText(step.language)}</code>}
      </header>
      <div className="step-body" inert>
        <Wording step={step} most={MOST_SHOWN} />
      </div>
      <Tags id={id} />
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {routesOf(step).map((route) => (
        <Handle
          key={route}
          id={route}
          type="source"
          position={route === "false" ? Position.Bottom : Position.Right}
          isConnectable={!!editing}
          title={editing && "Drag to another step or to an end"}
        />
      ))}
    </article>
  );
}

function Tags({ id }: { id: string }) {
  const { problems = [], changes } = use(Board);
  const [status, visits] = [useTrace((trace) => trace.statusOf(id)), useTrace((trace) => trace.visitsOf(id))];
  const own = problems.filter(({ node }) => node === id);
  const isError = own.some(({ severity }) => severity === "error");
  const change = changes?.get(id);
  return (
    <div className="step-tags row">
      {visits > 1 && <span className="step-visits">×{visits}</span>}
      {status && <StateMark status={status} />}
      {change && <ChangeMark change={change} />}
      {own.length > 0 && (
        <span
          className="mark"
          role="img"
          data-tone={isError ? "danger" : "warning"}
          aria-label={count(own.length, "problem")}
          title={own[0]?.message}
        >
          {isError ? <CircleAlert /> : <TriangleAlert />}
        </span>
      )}
    </div>
  );
}

export function Pill({ id, data: { cell } }: NodeProps<CellNode>) {
  const isLost = cell.missing !== undefined;
  const [Icon, text] = id === START ? [Play, "Start"] : isLost ? [CircleAlert, "None"] : [Flag, "End"];
  return (
    <div
      className="step-pill row"
      data-tone={isLost ? "danger" : "neutral"}
      title={isLost ? `There is no step “${cell.missing}”` : undefined}
    >
      <Icon />
      {text}
    </div>
  );
}
