import { Handle, Position, type NodeProps } from "@xyflow/react";
import { CircleAlert, Pin, Play, TriangleAlert } from "lucide-react";
import { memo, use } from "react";
import type { Problem } from "../api/types";
import { STEP_STATES, type StepStatus } from "../runs/status";
import { useTrace } from "../runs/watch";
import type { Card } from "./diagram";
import { routeTone, type CardNode } from "./elements";
import { Glyph } from "./Glyph";
import { Far } from "./viewport";

const STREAM_TAIL = 160;

export const CardView = memo(function CardView({ id, data, selected, isConnectable }: NodeProps<CardNode>) {
  const { card } = data;
  const { head, rows, spare } = card.ports;
  // Each card subscribes to its own facts, so one event repaints one card.
  const status = useTrace((trace) => trace.statusOf(id));
  const isNear = !use(Far);
  return (
    <article className="card" data-family={card.type?.family} data-type={card.typeName} data-status={status}>
      <header>
        <Handle type="target" position={Position.Left} isConnectable={isConnectable} isConnectableStart={false} />
        {isNear && <Face card={card} />}
        {head && (
          <Handle id={head} type="source" position={Position.Right} isConnectable={isConnectable} title={head} />
        )}
      </header>
      {rows.length > 0 && <RouteRows className="card-routes" routes={rows} connectable={isConnectable} />}
      {selected && isConnectable && spare.length > 0 && <RouteRows className="card-spare" routes={spare} connectable />}
      {isNear && <Tags data={data} status={status} />}
      {isNear && status === "running" && <Stream id={id} />}
    </article>
  );
});

function Face({ card: { id, type, typeName, label, detail } }: { card: Card }) {
  const title = type?.title ?? typeName;
  const subtitle = label === title ? detail || id : detail ? `${title} · ${detail}` : title;
  return (
    <>
      <Glyph type={type} />
      <div className="grow">
        <h3 className="truncate" title={label}>
          {label}
        </h3>
        <p className="truncate">{subtitle}</p>
      </div>
    </>
  );
}

function Tags({ data: { card, problems, pinned }, status }: { data: CardNode["data"]; status?: StepStatus }) {
  const ranPinned = useTrace((trace) => trace.stepsOf(card.id).at(-1)?.pinned);
  return (
    <div className="card-tags">
      {card.isStart && (
        <span className="card-tag start">
          <Play /> Start
        </span>
      )}
      {(pinned || ranPinned) && (
        <span className="card-tag" data-tone="pinned" title="A pinned output stands in for this node in test runs">
          <Pin /> Pinned
        </span>
      )}
      <span className="grow" />
      {problems.length > 0 && <ProblemTag problems={problems} />}
      {status && <StatusTag id={card.id} status={status} />}
    </div>
  );
}

function RouteRows({ className, routes, connectable }: { className: string; routes: string[]; connectable: boolean }) {
  return (
    <ul className={className}>
      {routes.map((route) => (
        <li key={route} data-tone={routeTone(route)}>
          <span className="truncate">{route}</span>
          <Handle id={route} type="source" position={Position.Right} isConnectable={connectable} />
        </li>
      ))}
    </ul>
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

function StatusTag({ id, status }: { id: string; status: StepStatus }) {
  const visits = useTrace((trace) => trace.visitsOf(id));
  const { icon: Icon, tone, name } = STEP_STATES[status];
  return (
    <span className="card-tag status" data-tone={tone} title={name}>
      <Icon className={status === "running" ? "spin" : undefined} />
      {status !== "done" && name}
      {visits > 1 && <span>×{visits.toLocaleString()}</span>}
    </span>
  );
}

function Stream({ id }: { id: string }) {
  const text = useTrace((trace) => trace.streamOf(id));
  if (!text) return null;
  return <p className="card-stream">{text.length > STREAM_TAIL ? `…${text.slice(-STREAM_TAIL)}` : text}</p>;
}
