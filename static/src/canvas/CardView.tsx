import { Handle, Position, type NodeProps } from "@xyflow/react";
import { CircleAlert, Pin, Play, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Problem } from "../api/types";
import { STEP_STATES } from "../runs/status";
import { useTrace } from "../runs/watch";
import { routeTone, type CardNode } from "./elements";
import { Glyph } from "./Glyph";

const STREAM_TAIL = 160;

export const CardView = memo(function CardView({ id, data, selected, isConnectable }: NodeProps<CardNode>) {
  const { card, problems } = data;
  const { head, rows, spare } = card.ports;
  // Each card subscribes to its own facts, so one event repaints one card.
  const status = useTrace((trace) => trace.statusOf(id));
  const ranPinned = useTrace((trace) => trace.stepsOf(id).at(-1)?.pinned);
  const title = card.type?.title ?? card.typeName;
  return (
    <article className="card" data-family={card.type?.family} data-type={card.typeName} data-status={status}>
      <header>
        <Handle type="target" position={Position.Left} isConnectable={isConnectable} isConnectableStart={false} />
        <Glyph type={card.type} />
        <div className="grow">
          <h3 className="truncate" title={card.label}>
            {card.label}
          </h3>
          <p className="truncate">{card.detail ? `${title} · ${card.detail}` : title}</p>
        </div>
        {head && (
          <Handle id={head} type="source" position={Position.Right} isConnectable={isConnectable} title={head} />
        )}
      </header>
      {rows.length > 0 && <RouteRows className="card-routes" routes={rows} connectable={isConnectable} />}
      {selected && isConnectable && spare.length > 0 && <RouteRows className="card-spare" routes={spare} connectable />}
      <div className="card-tags">
        {card.isStart && (
          <span className="card-tag start">
            <Play /> Start
          </span>
        )}
        {(data.pinned || ranPinned) && (
          <span className="card-tag" data-tone="pinned" title="A pinned output stands in for this node in test runs">
            <Pin /> Pinned
          </span>
        )}
        <span className="grow" />
        {problems.length > 0 && <ProblemTag problems={problems} />}
        {status && <StatusTag id={id} status={status} />}
      </div>
      {status === "running" && <Stream id={id} />}
    </article>
  );
});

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

function StatusTag({ id, status }: { id: string; status: keyof typeof STEP_STATES }) {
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
